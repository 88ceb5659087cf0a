#include "codecs/base/sorted_set.h"
#include "tests/support/check.h"

#include <stdio.h>

/* Enough for three levels. */
enum {
    KEYS = 9000
};

struct member {
    struct item item;
    int key;
    int value;
};

static struct member *member_new(int key, int value)
{
    char name[16];
    snprintf(name, sizeof name, "%05d", key);
    struct member *member = item_new(sizeof *member, text_of(name), NULL);
    member->key = key;
    member->value = value;
    return member;
}

/* A value of 0 removes the key. */
static void set(struct sorted_set *sorted_set, int *values, int key, int value)
{
    struct member *member = member_new(key, value);
    assert_int_equal(sorted_set_has(sorted_set, member->item.name), values[key] != 0);
    if (value)
        sorted_set_put(sorted_set, member);
    else
        sorted_set_remove(sorted_set, &member->item);
    values[key] = value;
    shared_unref(member);
}

static void assert_holds_in_order(const struct sorted_set *sorted_set, const int *values)
{
    struct sorted_set_cursor cursor = sorted_set_begin(sorted_set);
    size_t count = 0;
    for (int key = 0; key < KEYS; key++) {
        if (!values[key])
            continue;
        const struct member *member = sorted_set_next(&cursor);
        assert_int_equal(member ? member->key : -1, key);
        assert_int_equal(member ? member->value : 0, values[key]);
        count++;
    }
    assert_null(sorted_set_next(&cursor));
    assert_int_equal(sorted_set->count, count);
}

TEST(a_copy_keeps_its_content_while_the_other_fills_and_empties)
{
    static int values[KEYS];
    static int earlier_values[KEYS];
    uint64_t seed = 1;
    struct sorted_set sorted_set = { 0 };
    for (int round = 0; round < 40; round++) {
        struct sorted_set earlier = sorted_set_share(&sorted_set);
        memcpy(earlier_values, values, sizeof values);
        for (int i = 0; i < 2000; i++)
            set(&sorted_set, values, (int)random_below(&seed, KEYS),
                (int)random_below(&seed, 30) < round ? 0 : 1 + i);
        assert_holds_in_order(&sorted_set, values);
        assert_holds_in_order(&earlier, earlier_values);
        sorted_set_clear(&earlier);
    }
    sorted_set_clear(&sorted_set);
}

TEST(it_fills_and_empties_in_either_direction)
{
    static int values[KEYS];
    struct sorted_set sorted_set = { 0 };
    for (int pass = 0; pass < 4; pass++) {
        for (int i = 0; i < KEYS; i++)
            set(&sorted_set, values, pass < 2 ? i : KEYS - 1 - i, pass % 2 == 0);
        assert_holds_in_order(&sorted_set, values);
    }
    assert_null(sorted_set.root);
}

TEST(a_seek_goes_on_from_the_first_name_that_is_not_before)
{
    static int values[KEYS];
    struct sorted_set sorted_set = { 0 };
    for (int key = 0; key < KEYS; key += 2)
        set(&sorted_set, values, key, 1);
    for (int from = 0; from <= KEYS; from++) {
        struct member *probe = member_new(from, 0);
        struct sorted_set_cursor cursor = sorted_set_seek(&sorted_set, probe->item.name);
        for (int key = from + from % 2; key < from + 4; key += 2) {
            const struct member *member = sorted_set_next(&cursor);
            assert_int_equal(member ? member->key : -1, key < KEYS ? key : -1);
        }
        shared_unref(probe);
    }
    sorted_set_clear(&sorted_set);
}

TEST(one_that_is_made_in_one_go_is_like_any_other)
{
    static const size_t counts[] = { 0, 1, 63, 64, 65, 4096, 4097 };
    static int values[KEYS];
    static void *members[KEYS];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct sorted_set sorted_set = { 0 };
        memset(values, 0, sizeof values);
        /* The second time, it has members already. */
        for (int value = 1; value <= 2; value++) {
            for (size_t at = 0; at < counts[i]; at++)
                members[at] = member_new((int)at * 2, values[at * 2] = value);
            sorted_set_adopt_sorted(&sorted_set, members, counts[i]);
            assert_holds_in_order(&sorted_set, values);
            for (int edit = 0; edit < 1000; edit++)
                set(&sorted_set, values, (int)random_below(&seed, KEYS), edit % 2);
            assert_holds_in_order(&sorted_set, values);
        }
        sorted_set_clear(&sorted_set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_keeps_its_content_while_the_other_fills_and_empties),
        cmocka_unit_test(it_fills_and_empties_in_either_direction),
        cmocka_unit_test(one_that_is_made_in_one_go_is_like_any_other),
        cmocka_unit_test(a_seek_goes_on_from_the_first_name_that_is_not_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
