#include "codecs/base/fold.h"
#include "codecs/base/glob.h"
#include "codecs/base/suggest.h"
#include "codecs/model/version.h"
#include "tests/support/check.h"
#include "tests/support/system.h"

#include <utf8proc.h>

static void assert_folds_alike(const char *a, const char *b)
{
    struct buffer folded = { 0 };
    char *other = fold_copy(text_of(b));
    fold_append(&folded, text_of(a));
    assert_buffer(&folded, other);
    free(other);
}

TEST(folding_ignores_case_and_composition)
{
    assert_folds_alike("Rock_STONE", "rock_stone");
    assert_folds_alike("Stra\u00dfe", "STRASSE");
    assert_folds_alike("\u00c9p\u00e9e", "e\u0301pE\u0301e");
    assert_folds_alike("\u039f\u0394\u039f\u03a3", "\u03bf\u03b4\u03bf\u03c2");
}

TEST(patterns_match_as_in_redis)
{
    static const struct {
        const char *pattern, *name;
        bool matches;
    } cases[] = {
        { "*", "", true },
        { "a*c", "abbc", true },
        { "a*c", "abcd", false },
        { "a?c", "abc", true },
        { "[a-c]x", "bx", true },
        { "[^a-c]x", "bx", false },
        { "\\*a", "*a", true },
        { "\\*a", "ba", false },
        { "a[", "a", false },
        { "*a*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", false },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (glob_match(text_of(cases[i].pattern), text_of(cases[i].name)) != cases[i].matches)
            fail_msg("%s against %s", cases[i].pattern, cases[i].name);
}

TEST(only_a_near_name_is_suggested)
{
    static const char *const names[] = { "Store", "Stone", "Granite" };
    struct suggestion swapped = { .wanted = TEXT("stnoe") };
    struct suggestion tied = { .wanted = TEXT("Stoke") };
    struct suggestion far = { .wanted = TEXT("Water") };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        suggestion_offer(&swapped, names[i]);
        suggestion_offer(&tied, names[i]);
        suggestion_offer(&far, names[i]);
    }
    assert_string_equal(swapped.best, "Stone");
    assert_string_equal(tied.best, "Stone");
    assert_null(far.best);
}

TEST(text_for_a_terminal_has_no_control_characters)
{
    struct buffer out = { 0 };
    buffer_add_printable(&out, TEXT("a\n\033[2J\xff\u202e\u00e9\u202c"));
    assert_buffer(&out, "a\\x0a\\x1b[2J\\xff\\u202e\u00e9\\u202c");
}

TEST(ranges_follow_the_game)
{
    static const struct {
        const char *version, *range;
        enum range_verdict verdict;
    } cases[] = {
        { "1.2.3", "", RANGE_MATCHES },
        { "v1.4", ">=1.4.0", RANGE_MATCHES },
        { "1.3.9", ">= 1.4.0", RANGE_EXCLUDES },
        { "0.1.9", "^0.1.0", RANGE_MATCHES },
        { "0.2.0", "^0.1.0", RANGE_EXCLUDES },
        { "1.3.0", "~1.2.3", RANGE_EXCLUDES },
        { "1.9.0", "~1.0.3", RANGE_MATCHES },
        { "2.17.4", "2.17.x", RANGE_MATCHES },
        { "1.7.0", "1.0.0", RANGE_MATCHES },
        { "2.0.0", "1.0.0 - 2.0.0", RANGE_MATCHES },
        { "3.0.0", "<2 || >=3", RANGE_MATCHES },
        { "0.5.0-pre.10", ">=0.5.0-pre.9 <0.6.0", RANGE_MATCHES },
        { "0.5.1-pre.1", ">=0.5.0-pre.0 <0.6.0", RANGE_EXCLUDES },
        { "0.5.1-pre.1+build", "*", RANGE_MATCHES },
        { "1.0.0", "newest", RANGE_MALFORMED },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct version version;
        assert_true(version_parse(text_of(cases[i].version), &version));
        if (version_in_range(&version, text_of(cases[i].range)) != cases[i].verdict)
            fail_msg("%s in %s", cases[i].version, cases[i].range);
    }
}

TEST(a_part_is_found_where_strstr_finds_it)
{
    uint64_t seed = 5;
    for (int i = 0; i < 20000; i++) {
        char text[24] = { 0 };
        char part[5] = { 0 };
        for (size_t at = 1 + random_below(&seed, sizeof text - 1); at--;)
            text[at] = "\"ab"[random_below(&seed, 3)];
        for (size_t at = random_below(&seed, sizeof part); at--;)
            part[at] = "\"ab"[random_below(&seed, 3)];
        assert_ptr_equal(text_find(text_of(text), text_of(part)), strstr(text, part));
    }
    assert_null(text_find(NO_TEXT, TEXT("")));
}

TEST(a_formatted_string_may_have_any_length)
{
    for (int width = 1; width < 1100; width++) {
        char *string = xformat("%*d", width, 7);
        assert_int_equal(strlen(string), width);
        assert_int_equal(string[width - 1], '7');
        free(string);
    }
}

TEST(marks_in_any_order_fold_as_in_utf8proc)
{
    static const char *const parts[] = { "a",      "E",      "\u00c9", "\u00df",    "\u0301",
                                         "\u0316", "\u0323", "\u0307", "\u0345",    "\u0344",
                                         "\u1e69", "\u1f82", "\u1100", "\u1161",    "\u11a8",
                                         "\uac01", "\u0f73", "\u05b0", "\U0001d15e" };
    uint64_t seed = 11;
    for (int i = 0; i < 5000; i++) {
        struct buffer name = { 0 };
        struct buffer folded = { 0 };
        for (size_t count = 1 + random_below(&seed, 20); count--;)
            buffer_add_string(&name, parts[random_below(&seed, COUNT_OF(parts))]);
        uint8_t *expected;
        assert_true(utf8proc_map((const uint8_t *)name.data, (utf8proc_ssize_t)name.length,
                                 &expected,
                                 UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD) > 0);
        fold_append(&folded, buffer_text(&name));
        assert_buffer(&folded, (const char *)expected);
        free(expected);
        buffer_clear(&name);
    }
}

/* Nearly all of one letter, so that a search goes far before it fails. */
static void add_monotony(struct buffer *out, size_t length, uint64_t *seed)
{
    while (length--)
        buffer_add_char(out, random_below(seed, 70) ? 'a' : 'b');
}

TEST(a_long_part_or_pattern_matches_as_in_the_c_library)
{
    static const char *const ends[] = { "*", "?", "[ab]", "b*", "b", "\\a*" };
    uint64_t seed = 7;
    int matches = 0;
    for (int i = 0; i < 1000; i++) {
        struct buffer name = { 0 };
        struct buffer pattern = { 0 };
        add_monotony(&name, 1 + random_below(&seed, 600), &seed);
        buffer_add_char(&pattern, '*');
        add_monotony(&pattern, 50 + random_below(&seed, 60), &seed);
        const char *part = buffer_string(&pattern) + 1;
        const char *whole = buffer_string(&name);
        assert_ptr_equal(text_find(text_of(whole), text_of(part)), strstr(whole, part));
        for (int piece = 0; piece < 2; piece++) {
            add_monotony(&pattern, random_below(&seed, 20), &seed);
            buffer_add_string(&pattern, ends[random_below(&seed, COUNT_OF(ends))]);
        }
        bool expected = library_glob_match(buffer_string(&pattern), whole);
        assert_int_equal(glob_match(buffer_text(&pattern), text_of(whole)), expected);
        matches += expected;
        buffer_clear(&name);
        buffer_clear(&pattern);
    }
    assert_in_range(matches, 20, 980);
}

static void draw_name(char name[static 16], uint64_t *seed)
{
    size_t length = random_below(seed, 15);
    for (name[length] = '\0'; length--;)
        name[length] = "aAbc"[random_below(seed, 4)];
}

TEST(an_index_suggests_what_offering_each_name_does)
{
    static char names[300][16];
    struct name_index index = { 0 };
    uint64_t seed = 3;
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        draw_name(names[i], &seed);
        list_add(&index.names, text_of(names[i]));
    }
    for (int i = 0; i < 600; i++) {
        char wanted[16];
        draw_name(wanted, &seed);
        struct suggestion plain = { .wanted = text_of(wanted),
                                    .must_differ = i % 2,
                                    .except = names[i % 300] };
        struct suggestion indexed = plain;
        /* Without a bound, each name's whole table of edits is filled. */
        struct suggestion unbounded = plain;
        unbounded.any_distance = true;
        for (size_t n = 0; n < COUNT_OF(names); n++) {
            suggestion_offer(&plain, names[n]);
            suggestion_offer(&unbounded, names[n]);
        }
        /* An index searches in another way once it has been used much. */
        index.steps = i % 4 < 2 ? 0 : SIZE_MAX / 2;
        suggestion_offer_index(&indexed, &index);
        assert_true(text_equal(text_of(indexed.best), text_of(plain.best)));
        assert_ptr_equal(plain.best,
                         unbounded.distance <= 1 + strlen(wanted) / 5 ? unbounded.best : NULL);
        found += plain.best != NULL;
    }
    assert_in_range(found, 100, 599);
    name_index_clear(&index);
}

TEST(an_index_looks_at_few_of_many_names)
{
    string_list names = { 0 };
    struct name_index index = { 0 };
    for (int i = 0; i < 5000; i++) {
        list_add(&names, xformat("Sound_%d", i));
        list_add(&index.names, text_of(names.items[i]));
    }
    size_t steps = 0;
    for (int i = 0; i < 1500; i++) {
        struct suggestion nearest = { .wanted = TEXT("Suond_4321") };
        steps = suggestion_offer_index(&nearest, &index);
        assert_string_equal(nearest.best, "Sound_4321");
    }
    assert_in_range(steps, 1, 200);
    name_index_clear(&index);
    string_list_clear(&names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folding_ignores_case_and_composition),
        cmocka_unit_test(patterns_match_as_in_redis),
        cmocka_unit_test(only_a_near_name_is_suggested),
        cmocka_unit_test(text_for_a_terminal_has_no_control_characters),
        cmocka_unit_test(ranges_follow_the_game),
        cmocka_unit_test(a_part_is_found_where_strstr_finds_it),
        cmocka_unit_test(a_formatted_string_may_have_any_length),
        cmocka_unit_test(marks_in_any_order_fold_as_in_utf8proc),
        cmocka_unit_test(a_long_part_or_pattern_matches_as_in_the_c_library),
        cmocka_unit_test(an_index_suggests_what_offering_each_name_does),
        cmocka_unit_test(an_index_looks_at_few_of_many_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
