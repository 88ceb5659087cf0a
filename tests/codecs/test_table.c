#include "codecs/base/table.h"
#include "tests/support/check.h"

enum {
    KEYS = 3000
};

struct cell {
    struct item item;
    int key;
    int value;
};

static struct text key_text(const int *key)
{
    return (struct text){ (const char *)key, sizeof *key };
}

static struct cell *cell_new(int key, int value)
{
    struct cell *cell = item_new(sizeof *cell, key_text(&key), NULL);
    cell->key = key;
    cell->value = value;
    return cell;
}

static void *cell_copy(const void *cell)
{
    return cell_new(((const struct cell *)cell)->key, ((const struct cell *)cell)->value);
}

static void assert_holds(const struct table *table, const int *values)
{
    size_t count = 0;
    for (int key = 0; key < KEYS; key++) {
        const struct cell *cell = table_find(table, key_text(&key));
        assert_int_equal(cell ? cell->value : 0, values[key]);
        count += cell != NULL;
    }
    assert_int_equal(table->count, count);
    table_each (const struct cell, cell, table) {
        assert_int_equal(cell->value, values[cell->key]);
        count--;
    }
    assert_int_equal(count, 0);
}

static void change_at_random(struct table *table, int *values, uint64_t *seed)
{
    struct cell *cell = cell_new((int)random_below(seed, KEYS), 1 + (int)random_below(seed, 999));
    size_t action = random_below(seed, 3);
    struct cell *edited = action == 0 ? table_edit(table, &cell->item, cell_copy) : NULL;
    if (edited)
        edited->value = cell->value;
    else if (action == 1)
        table_remove(table, &cell->item);
    else
        table_put(table, cell);
    values[cell->key] = action == 1 ? 0 : cell->value;
    shared_unref(cell);
}

TEST(a_copy_keeps_its_content_while_the_other_changes)
{
    static int values[KEYS];
    static int earlier_values[KEYS];
    uint64_t seed = 1;
    struct table table = { 0 };
    for (int round = 0; round < 40; round++) {
        struct table earlier = table_share(&table);
        memcpy(earlier_values, values, sizeof values);
        for (int i = 0; i < 500; i++)
            change_at_random(&table, values, &seed);
        assert_holds(&table, values);
        assert_holds(&earlier, earlier_values);
        table_clear(&earlier);
    }
    table_clear(&table);
}

TEST(keys_with_one_hash_stay_apart)
{
    struct table table = { 0 };
    struct cell *cells[] = { cell_new(1, 1), cell_new(2, 2), cell_new(3, 3) };
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        cells[i]->item.hash = 42;
        table_adopt(&table, cells[i]);
    }
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        assert_ptr_equal(table_find_like(&table, &cells[i]->item), cells[i]);
    table_clear(&table);
}

TEST(seeking_resumes_at_a_hash)
{
    struct table table = { 0 };
    for (int key = 0; key < KEYS; key++)
        table_adopt(&table, cell_new(key, 1));
    table_each (const struct cell, cell, &table) {
        struct table_cursor at = table_seek(&table, cell->item.hash);
        struct table_cursor past = table_seek(&table, cell->item.hash + 1);
        assert_ptr_equal(table_next(&at), cell);
        assert_ptr_equal(table_next(&at), table_next(&past));
    }
    table_clear(&table);
}

static void apply_difference(void *values, const void *before, const void *after)
{
    const struct cell *old = before;
    const struct cell *cell = after;
    int *value = (int *)values + (old ? old->key : cell->key);
    assert_ptr_not_equal(old, cell);
    assert_int_equal(*value, old ? old->value : 0);
    *value = cell ? cell->value : 0;
}

TEST(comparing_leads_from_one_table_to_the_other)
{
    static int values[KEYS];
    static int followed[KEYS];
    uint64_t seed = 7;
    struct table table = { 0 };
    for (size_t round = 0; round < 200; round++) {
        struct table before = table_share(&table);
        for (size_t left = round % 20 ? round % 5 : 500; left; left--)
            change_at_random(&table, values, &seed);
        table_compare(&before, &table, apply_difference, followed);
        assert_memory_equal(followed, values, sizeof values);
        table_clear(&before);
    }
    table_clear(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_keeps_its_content_while_the_other_changes),
        cmocka_unit_test(keys_with_one_hash_stay_apart),
        cmocka_unit_test(comparing_leads_from_one_table_to_the_other),
        cmocka_unit_test(seeking_resumes_at_a_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
