#include "codecs/json/compare.h"
#include "codecs/json/parse.h"
#include "codecs/json/write.h"
#include "codecs/jsonpath/path.h"
#include "config/config.h"
#include "tests/support/check.h"

#include <jansson.h>

#define SUITE "../shared/data/jsonpath-suite/cts.json"

/* Writes the selected values and their normalized paths as two arrays, or the error to `values`. */
static bool run(struct text selector, enum jsonpath_dialect dialect, struct text json,
                struct buffer *values, struct buffer *paths)
{
    struct error error = { 0 };
    text_list nodes = { 0 };
    struct jsonpath *path = jsonpath_compile(selector, dialect, &error);
    bool ok = path && jsonpath_select(path, json, &(int64_t){ 1 << 26 }, &nodes, &error);
    buffer_add_string(values, ok ? "[" : error.message);
    buffer_add_char(paths, '[');
    list_each (node, &nodes) {
        struct buffer normalized = { 0 };
        jsonpath_write_normalized(&normalized, json, *node);
        json_put_json(values, NULL, *node);
        json_put(paths, NULL);
        json_write_string(paths, buffer_text(&normalized));
        buffer_clear(&normalized);
    }
    buffer_add_string(values, ok ? "]" : "");
    buffer_add_char(paths, ']');
    list_clear(&nodes);
    shared_unref(path);
    error_clear(&error);
    return ok;
}

static void assert_selects(enum jsonpath_dialect dialect, const char *selector, const char *json,
                           const char *expected)
{
    struct buffer values = { 0 };
    struct buffer paths = { 0 };
    run(text_of(selector), dialect, text_of(json), &values, &paths);
    if (!text_contains(buffer_text(&values), text_of(expected)) ||
        (*expected == '[' && values.length != strlen(expected)))
        fail_msg("%.200s gives %.200s, and not %s", selector, buffer_string(&values), expected);
    buffer_clear(&values);
    buffer_clear(&paths);
}

static const char drops[] = "{\"Least\":2,\"Drops\":["
                            "{\"Id\":\"Gem\",\"Weight\":3,\"Tags\":[\"rare\",\"blue\"]},"
                            "{\"Id\":\"Ore_Tin\",\"Weight\":1.5,\"Tags\":[]},"
                            "{\"Id\":\"7\",\"Max-Count\":null}]}";

TEST(the_standard_selects_by_name_position_and_filter)
{
    static const char *const rows[][2] = {
        { "$.Drops[-1].Id", "[\"7\"]" },
        { "$.Drops[1::-1]['Weight','Id']", "[1.5,\"Ore_Tin\",3,\"Gem\"]" },
        { "$..Tags.*", "[\"rare\",\"blue\"]" },
        { "$.Drops[?@.Weight > $.Least].Id", "[\"Gem\"]" },
        { "$.Drops[?!@.Weight || length(@.Tags) == 0].Id", "[\"Ore_Tin\",\"7\"]" },
        { "$.Drops[?match(@.Id, 'Ore_\\\\p{L}+') && count(@.*) == 3].Id", "[\"Ore_Tin\"]" },
        { "$.Drops[?@.Id == 7]", "[]" },
        { "$.Drops[0][?@ == 3.0]", "[3]" },
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_selects(JSONPATH_RFC, rows[i][0], drops, rows[i][1]);
}

TEST(jayway_has_its_own_spellings_and_meanings)
{
    static const char *const rows[][2] = {
        { "$[?(@.Least == 2)].Least", "[2]" },
        { "$.Drops[0][?(@.Weight > 2)].Id", "[\"Gem\"]" },
        { "$..[?(@.Id == 'Gem')].Weight", "[3]" },
        { "$.Drops.[2].Max-Count", "[null]" },
        { "$.Drops[?(@.Id =~ /ore_.+/i)].Weight", "[1.5]" },
        { "$.Drops[?(@.Id =~ /Ore/)]", "[]" },
        { "$.Drops[?(@.Id in ['Gem', \"Coal\"])].Weight", "[3]" },
        { "$.Drops[?(@.Id nin ['Gem'])].Id", "[\"Ore_Tin\",\"7\"]" },
        { "$.Drops[?('rare' in @.Tags)].Id", "[\"Gem\"]" },
        { "$.Drops[?(@.Id contains '_')].Id", "[\"Ore_Tin\"]" },
        { "$.Drops[?(@.Tags anyof ['blue'])].Id", "[\"Gem\"]" },
        { "$.Drops[?(@.Tags subsetof ['blue'])].Id", "[\"Ore_Tin\"]" },
        { "$.Drops[?(@.Tags empty true)].Id", "[\"Ore_Tin\"]" },
        { "$.Drops[?(@.Tags size 2 && @.Tags.length() > 1)].Id", "[\"Gem\"]" },
        { "$.Drops[?(@.Id == 7)].Id", "[\"7\"]" },
        { "$.Drops[?(@.Id === 7)].Id", "[]" },
        { "$.Drops[?@.Id]", "at character 10: expected parentheses" },
        { "$.Drops[?(@.Tags.sum() > 1)]", "at character 17: of Jayway's functions" },
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_selects(JSONPATH_JAYWAY, rows[i][0], drops, rows[i][1]);
}

TEST(a_malformed_path_is_refused_with_its_place)
{
    static const char *const rows[][2] = {
        { "", "at character 1: expected $" },
        { "$.é[", "at character 5: expected" },
        { "$['a", "at character 3: this string has no closing quote" },
        { "$[?@.a = 1]", "at character 8: \"=\" is no operator" },
        { "$[?@.* == 1]", "at character 4: this path can select many" },
        { "$[?size(@)]", "at character 4: no such function" },
        { "$[?@.a =~ /x/]", "at character 8: " },
        { "$.\xff", "at character 3: this is not UTF-8" },
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_selects(JSONPATH_RFC, rows[i][0], "{}", rows[i][1]);
}

/* "yes", "no" or the error. */
static void assert_filter(const char *text, const char *json, int64_t steps, const char *expected)
{
    struct error error = { 0 };
    bool holds = false;
    struct jsonpath *filter = jsonpath_compile_filter(text_of(text), &error);
    bool ok = filter && jsonpath_test(filter, text_of(json), &steps, &holds, &error);
    const char *answer = !ok ? error.message : holds ? "yes" : "no";
    if (!text_starts_with(text_of(answer), text_of(expected)))
        fail_msg("%s gives %s, and not %s", text, answer, expected);
    shared_unref(filter);
    error_clear(&error);
}

TEST(a_filter_by_itself_tests_the_whole_value)
{
    static const char *const rows[][2] = {
        { "@.Least > 1", "yes" },
        { " ? (@.Least > 2) ", "no" },
        { "@.Least==$.Least&&!@.None", "yes" },
        { "@.Least>-1||@.None", "yes" },
        { "@.Drops[-3].Tags[1] == 'Blue'", "no" },
        { "@.Drops[-4]", "no" },
        { "@.Drops[2]['Max-Count']", "yes" },
        { "@.Drops[?@.Weight > $.Least]", "yes" },
        { "count(@..Id) == 3 && search(@.Drops[1].Id, 'T.n')", "yes" },
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_filter(rows[i][0], drops, 1 << 20, rows[i][1]);
    assert_filter("!@.None", drops, 100, "the filter takes too much work");
}

TEST(a_filter_in_another_language_gets_advice)
{
    static const char *const rows[][2] = {
        { "", "at character 1: expected a path from @" },
        { "@.a = 1", "at character 5: \"=\" is no operator; to test for equality, use ==" },
        { "@.a <> 1", "at character 5: \"<>\" is no operator; use !=" },
        { "@.a > 1 and @.b", "at character 9: \"and\" is no operator; use &&" },
        { "@.a OR @.b", "at character 5: \"OR\" is no operator; use ||" },
        { "(@.a) & (@.b)", "at character 7: \"&\" is no operator; use &&" },
        { "not(@.a)", "at character 1: \"not\" is no operator; use !" },
        { "@.a =~ /x/", "at character 5: \"=~\" is no operator; use a function" },
        { "@.a * 2 > 1", "at character 5: \"*\" is no operator; a filter has no arithmetic" },
        { "@.a between 1", "at character 5: \"between\" is no operator; there are ==" },
        { "Damage > 10", "at character 1: write @.Damage for a member" },
        { "@Damage > 10", "at character 2: a member needs a dot, as in @.Damage" },
        { "@.a == Gem", "at character 8: write @.Gem for a member, or 'Gem' for a string" },
        { "@.a == “Gem”", "at character 8: expected a path from @ or $, a string in ' or" },
        { "@.a == True", "at character 8: expected true, false or null, in lower case" },
        { "@.Max-Count > 1", "at character 6: a name with \"-\" goes in brackets" },
        { "@.a.length() > 1", "at character 11: a function goes around a path" },
        { "1 < @.a < 5", "at character 9: only a value can be compared" },
        { "@.a > 1]", "at character 8: expected &&, || or the end of the filter" },
        { "(@.a", "at character 5: expected &&, || or ), but the filter ends" },
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_filter(rows[i][0], "{}", 0, rows[i][1]);
}

static const char *repeat(struct buffer *out, const char *start, const char *part, size_t count)
{
    buffer_add_string(out, start);
    while (count--)
        buffer_add_string(out, part);
    return buffer_string(out);
}

TEST(length_nesting_and_work_are_limited)
{
    struct buffer texts[5] = { 0 };
    repeat(&texts[0], "", "[", 60);
    const char *deep = repeat(&texts[0], "", "]", 60);
    assert_selects(JSONPATH_RFC, repeat(&texts[1], "$", ".a", JSONPATH_MAX_BYTES), deep, "longer");
    assert_selects(JSONPATH_RFC, repeat(&texts[2], "$[?", "(", 100), deep, "nested deeper");
    assert_selects(JSONPATH_RFC, repeat(&texts[3], "$", "[0,0,0,0]", 30), deep, "the path ");
    repeat(&texts[4], "[\"", "a", 50);
    assert_selects(JSONPATH_RFC, "$[?match(@, '(a|aa)*(a|aa)*[bc]')]",
                   repeat(&texts[4], "\"]", "", 0), "too much work");
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_clear(&texts[i]);
}

/* PCRE2 does either within one item of the pattern, and tells of no progress. */
TEST(long_repeats_and_long_classes_count_as_work)
{
    struct buffer texts[2] = { 0 };
    repeat(&texts[0], "\"", "a", 2999);
    repeat(&texts[0], "-", "a", 2999);
    const char *runs = repeat(&texts[0], "\"", "", 0);
    assert_filter("search(@, 'a{2}b|c')", runs, 1 << 20, "no");
    assert_filter("search(@, 'a{3000}')", runs, 1 << 20, "the filter takes too much work");
    repeat(&texts[1], "match(@, '[", "ĀĂ", 1000);
    assert_filter(repeat(&texts[1], "a-]*')", "", 0), runs, 1 << 20, "the filter takes too much");
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_clear(&texts[i]);
}

/* The suite's documents are not canonical, and its selectors may hold a NUL. */
static struct text canonical(struct buffer *out, const json_t *value)
{
    char *dumped = json_dumps(value, JSON_ENCODE_ANY);
    out->length = 0;
    assert_int_equal(json_canonicalize(text_of(dumped), false, out, NULL), JSON_PARSED);
    free(dumped);
    return buffer_text(out);
}

static bool is_among(struct text actual, const json_t *test, const char *one, const char *many)
{
    struct buffer expected = { 0 };
    const json_t *only = json_object_get(test, one);
    bool is_found = only && json_equivalent(actual, canonical(&expected, only));
    const json_t *choices = json_object_get(test, many);
    for (size_t i = 0; i < json_array_size(choices); i++)
        is_found |= json_equivalent(actual, canonical(&expected, json_array_get(choices, i)));
    buffer_clear(&expected);
    return is_found;
}

/* A client's path is tried in the loose dialect first. */
static bool answers_a_client(struct text path, struct text json, struct text expected)
{
    struct buffer answer = { 0 };
    struct error error = { 0 };
    bool is_same = json_path_write(&answer, json, path, false, SIZE_MAX, &error) &&
                   text_equal(buffer_text(&answer), expected);
    buffer_clear(&answer);
    error_clear(&error);
    return is_same;
}

static bool passes(const json_t *test)
{
    const json_t *string = json_object_get(test, "selector");
    struct text selector = { json_string_value(string), json_string_length(string) };
    const json_t *document = json_object_get(test, "document");
    struct buffer json = { 0 };
    struct buffer values = { 0 };
    struct buffer paths = { 0 };
    bool ran = run(selector, JSONPATH_RFC, document ? canonical(&json, document) : TEXT("{}"),
                   &values, &paths);
    bool is_right = json_object_get(test, "invalid_selector")
                        ? !ran
                        : ran && is_among(buffer_text(&values), test, "result", "results") &&
                              is_among(buffer_text(&paths), test, "result_paths", "results_paths");
    if (is_right && ran)
        is_right = answers_a_client(selector, buffer_text(&json), buffer_text(&values));
    if (!is_right)
        print_message("%s: %s\n", json_string_value(json_object_get(test, "name")),
                      buffer_string(&values));
    buffer_clear(&json);
    buffer_clear(&values);
    buffer_clear(&paths);
    return is_right;
}

TEST(the_compliance_suite_passes)
{
    struct buffer bytes = { 0 };
    if (config_read_file(SUITE, &bytes))
        skip();
    json_t *suite = json_loadb(bytes.data, bytes.length, JSON_ALLOW_NUL, NULL);
    const json_t *tests = json_object_get(suite, "tests");
    size_t passed = 0;
    for (size_t i = 0; i < json_array_size(tests); i++)
        passed += passes(json_array_get(tests, i));
    print_message("%zu cases of the suite passed\n", passed);
    assert_true(passed > 500);
    assert_int_equal(passed, json_array_size(tests));
    json_decref(suite);
    buffer_clear(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_standard_selects_by_name_position_and_filter),
        cmocka_unit_test(jayway_has_its_own_spellings_and_meanings),
        cmocka_unit_test(a_malformed_path_is_refused_with_its_place),
        cmocka_unit_test(a_filter_by_itself_tests_the_whole_value),
        cmocka_unit_test(a_filter_in_another_language_gets_advice),
        cmocka_unit_test(length_nesting_and_work_are_limited),
        cmocka_unit_test(long_repeats_and_long_classes_count_as_work),
        cmocka_unit_test(the_compliance_suite_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
