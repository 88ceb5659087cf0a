#include "codecs/base/fold.h"
#include "codecs/base/glob.h"
#include "codecs/base/suggest.h"
#include "codecs/model/version.h"
#include "tests/support/check.h"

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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
