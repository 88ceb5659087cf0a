/* The generations of a live view, held against plain arrays under seeded edits. */
#include "clients/c/live/contents.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    KEYS = 2000,
    ROUNDS = 300,
};

/* A value is 0 for a missing key. An odd one has its key in capitals. */
struct generation {
    int values[KEYS];
    struct live_contents contents;
};

static unsigned seed = 1;

static int below(int bound)
{
    return rand_r(&seed) % bound;
}

struct spelled {
    char text[16];
};

static struct spelled key_of(int key, int value)
{
    struct spelled out;
    snprintf(out.text, sizeof out.text, "%c%04d", value % 2 ? 'K' : 'k', key);
    return out;
}

static void add_edit(struct live_entries *edits, int key, int value)
{
    struct text json = !value ? NO_TEXT : value > 2 ? TEXT("[]") : TEXT("{}");
    assert_true(live_entries_add_new(edits, text_of(key_of(key, value).text), json));
}

/* It thins out, empties or fills a stretch of keys, so that leaves shrink, vanish and split. */
static void make_next(struct generation *next, const struct generation *old)
{
    struct live_entries edits = { 0 };
    bool are_whole = !below(10);
    int first = below(KEYS + 200) - 200;
    int end = first + (1 << below(13));
    int rarity = below(2) ? 1 : 50;
    int percent_removed = (int[]){ 0, 50, 95, 100 }[below(4)];
    for (int key = KEYS; key--;) {
        bool is_edited = key >= first && key < end && !below(rarity);
        int edited = below(100) < percent_removed ? 0 : 1 + below(4);
        int value = next->values[key] = is_edited ? edited : old->values[key];
        if (are_whole ? value : is_edited)
            add_edit(&edits, key, value);
    }
    assert_true(live_entries_sort(&edits));
    assert_true(live_contents_merge(&next->contents, &old->contents, &edits, are_whole));
    live_entries_clear(&edits);
}

static void assert_holds(const struct generation *generation)
{
    size_t count = 0;
    for (int key = 0; key < KEYS; key++) {
        int value = generation->values[key];
        const struct live_entry *entry =
            live_contents_find(&generation->contents, key_of(key, 0).text);
        assert_ptr_equal(entry, value ? live_contents_at(&generation->contents, count++) : NULL);
        if (value) {
            assert_string_equal(entry->key, key_of(key, value).text);
            assert_string_equal(entry->json.data, value > 2 ? "[]" : "{}");
        }
    }
    assert_int_equal(generation->contents.count, count);
    assert_null(live_contents_at(&generation->contents, count));
    assert_true(generation->contents.leaf_count <= count / 32 + 1);
}

static void assert_difference(const struct generation *old, const struct generation *new)
{
    struct live_difference difference = { 0 };
    const struct live_entries *lists[] = { &difference.added, &difference.changed,
                                           &difference.removed };
    size_t seen[3] = { 0 };
    assert_true(live_contents_compare(&difference, &old->contents, &new->contents));
    for (int key = 0; key < KEYS; key++) {
        int before = old->values[key];
        int after = new->values[key];
        size_t kind = !before ? 0 : after ? 1 : 2;
        if (before == after)
            continue;
        assert_true(seen[kind] < lists[kind]->count);
        assert_string_equal(lists[kind]->items[seen[kind]++]->key,
                            key_of(key, after ? after : before).text);
    }
    for (size_t kind = 0; kind < 3; kind++)
        assert_int_equal(seen[kind], lists[kind]->count);
    live_difference_clear(&difference);
}

/* As in a view, a generation is compared with an older one, and those between are gone. */
static void generations_agree_with_arrays(void **state)
{
    (void)state;
    static struct generation in_use, newest, next;
    bool is_taken = true;
    for (int round = 0; round < ROUNDS; round++) {
        make_next(&next, is_taken ? &in_use : &newest);
        if (!is_taken)
            live_contents_clear(&newest.contents);
        newest = next;
        assert_holds(&newest);
        assert_difference(&in_use, &newest);
        if ((is_taken = below(2))) {
            assert_holds(&in_use);
            live_contents_clear(&in_use.contents);
            in_use = newest;
        }
    }
    live_contents_clear(&in_use.contents);
    if (!is_taken)
        live_contents_clear(&newest.contents);
}

static void an_edit_takes_no_new_hold_of_entries_in_other_leaves(void **state)
{
    (void)state;
    struct live_entries edits = { 0 };
    struct live_contents old;
    struct live_contents new;
    for (int key = 0; key < KEYS; key++)
        add_edit(&edits, key, 1);
    assert_true(live_contents_merge(&old, &(struct live_contents){ 0 }, &edits, true));
    live_entries_clear(&edits);
    add_edit(&edits, KEYS / 2, 3);
    assert_true(live_contents_merge(&new, &old, &edits, false));
    size_t in_two_leaves = 0;
    for (size_t i = 0; i < KEYS; i++)
        in_two_leaves += live_contents_at(&new, i)->users > 1;
    assert_in_range(in_two_leaves, 1, 128);
    live_entries_clear(&edits);
    live_contents_clear(&old);
    live_contents_clear(&new);
}

int main(void)
{
    const struct CMUnitTest stories[] = {
        cmocka_unit_test(generations_agree_with_arrays),
        cmocka_unit_test(an_edit_takes_no_new_hold_of_entries_in_other_leaves),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
