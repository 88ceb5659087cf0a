#include "codecs/base/roster.h"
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
static void set(struct roster *roster, int *values, int key, int value)
{
    struct member *member = member_new(key, value);
    assert_int_equal(roster_has(roster, member->item.key), values[key] != 0);
    if (value)
        roster_put(roster, member);
    else
        roster_remove(roster, &member->item);
    values[key] = value;
    shared_unref(member);
}

static void assert_holds_in_order(const struct roster *roster, const int *values)
{
    struct roster_cursor cursor = roster_begin(roster);
    size_t count = 0;
    for (int key = 0; key < KEYS; key++) {
        if (!values[key])
            continue;
        const struct member *member = roster_next(&cursor);
        assert_int_equal(member ? member->key : -1, key);
        assert_int_equal(member ? member->value : 0, values[key]);
        count++;
    }
    assert_null(roster_next(&cursor));
    assert_int_equal(roster->count, count);
}

TEST(a_copy_keeps_its_content_while_the_other_fills_and_empties)
{
    static int values[KEYS];
    static int earlier_values[KEYS];
    uint64_t seed = 1;
    struct roster roster = { 0 };
    for (int round = 0; round < 40; round++) {
        struct roster earlier = roster_share(&roster);
        memcpy(earlier_values, values, sizeof values);
        for (int i = 0; i < 2000; i++)
            set(&roster, values, (int)random_below(&seed, KEYS),
                (int)random_below(&seed, 30) < round ? 0 : 1 + i);
        assert_holds_in_order(&roster, values);
        assert_holds_in_order(&earlier, earlier_values);
        roster_clear(&earlier);
    }
    roster_clear(&roster);
}

TEST(it_fills_and_empties_in_either_direction)
{
    static int values[KEYS];
    struct roster roster = { 0 };
    for (int pass = 0; pass < 4; pass++) {
        for (int i = 0; i < KEYS; i++)
            set(&roster, values, pass < 2 ? i : KEYS - 1 - i, pass % 2 == 0);
        assert_holds_in_order(&roster, values);
    }
    assert_null(roster.root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_keeps_its_content_while_the_other_fills_and_empties),
        cmocka_unit_test(it_fills_and_empties_in_either_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
