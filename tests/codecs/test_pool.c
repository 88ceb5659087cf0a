#include "codecs/base/parallel.h"
#include "codecs/base/pool.h"
#include "codecs/base/shared.h"
#include "tests/support/check.h"

enum {
    OBJECTS = 20000
};

struct taken {
    char *bytes;
    size_t size;
    uint16_t place;
};

struct churn {
    struct taken objects[OBJECTS];
    uint64_t round;
    atomic_size_t faults;
};

static bool is_intact(const struct taken *taken, size_t number)
{
    for (size_t i = 0; i < taken->size; i++)
        if (taken->bytes[i] != (char)(number + i))
            return false;
    return pool_size_of(taken->bytes, taken->place) - taken->size < 8;
}

/* Odd rounds free nearly all, so that slabs empty. */
static void churn_batch(void *context, size_t first, size_t end)
{
    struct churn *churn = context;
    uint64_t seed = churn->round * OBJECTS + first;
    for (size_t number = first; number < end; number++) {
        struct taken *taken = &churn->objects[number];
        if (!random_below(&seed, 50))
            continue;
        if (taken->bytes) {
            churn->faults += !is_intact(taken, number);
            pool_give_back(taken->bytes, taken->place);
        }
        *taken = (struct taken){ 0 };
        if (churn->round % 2)
            continue;
        taken->size = 1 + random_below(&seed, POOL_LARGEST);
        taken->bytes = pool_take(taken->size, &taken->place);
        churn->faults += !taken->place || (uintptr_t)taken->bytes % 8;
        for (size_t i = 0; i < taken->size; i++)
            taken->bytes[i] = (char)(number + i);
    }
}

TEST(objects_keep_their_bytes_while_threads_take_and_give_back_others)
{
    static struct churn churn;
    for (; churn.round < 9; churn.round++)
        parallel_for_batches(OBJECTS, 100 + churn.round, churn_batch, &churn);
    assert_int_equal(churn.faults, 0);
    for (size_t number = 0; number < OBJECTS; number++) {
        const struct taken *taken = &churn.objects[number];
        if (!taken->bytes)
            continue;
        assert_true(is_intact(taken, number));
        pool_give_back(taken->bytes, taken->place);
    }
}

struct growing {
    struct shared shared;
    size_t *cleared_count;
    uint8_t bytes[];
};

static void growing_clear(void *object)
{
    ++*((struct growing *)object)->cleared_count;
}

TEST(a_shared_object_grows_out_of_the_pool_and_is_cleared_once)
{
    size_t cleared_count = 0;
    struct growing *object = shared_new(sizeof *object, growing_clear);
    object->cleared_count = &cleared_count;
    for (size_t i = 0; i < 2 * POOL_LARGEST; i++) {
        object = shared_grow(object, sizeof *object + i + 1);
        object->bytes[i] = (uint8_t)i;
    }
    for (size_t i = 0; i < 2 * POOL_LARGEST; i++)
        assert_int_equal(object->bytes[i], (uint8_t)i);
    assert_int_equal(cleared_count, 0);
    shared_unref(object);
    assert_int_equal(cleared_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_keep_their_bytes_while_threads_take_and_give_back_others),
        cmocka_unit_test(a_shared_object_grows_out_of_the_pool_and_is_cleared_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
