#include "codecs/json/decode.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/schema/schema.h"
#include "config/config.h"
#include "packs/disk/files.h"
#include "tests/support/check.h"

#include <errno.h>

#define SUITE "../shared/data/json-schema-suite/"

static int load_sibling(void *context, const char *path, struct buffer *out)
{
    (void)context;
    if (strcmp(path, "/game/common.json") != 0)
        return ENOENT;
    buffer_add_string(out, "{\"$defs\": {\"small\": {\"maximum\": 9}}}");
    return 0;
}

static struct schema *compile(struct text json, struct error *error)
{
    return schema_compile(
        &(struct schema_source){ "block.json", "/game/block.json", json, load_sibling, NULL },
        error);
}

static void assert_verdict(const char *schema_json, const char *value, const char *expected)
{
    struct error error = { 0 };
    struct buffer verdict = { 0 };
    violation_list violations = { 0 };
    struct schema *schema = compile(text_of(schema_json), &error);
    if (schema)
        schema_validate(schema, text_of(value), &violations);
    else
        buffer_add_string(&verdict, error.message);
    list_each (violation, &violations)
        buffer_format(&verdict, "@%td %s; ", violation->at - value, violation->message);
    assert_contains(buffer_string(&verdict), expected);
    buffer_clear(&verdict);
    violations_clear(&violations);
    shared_unref(schema);
    error_clear(&error);
}

TEST(each_violation_points_at_its_token)
{
    const char *schema = "{\"properties\": {\"Hard\": {\"type\": \"number\"}, \"Kind\": {\"enum\": "
                         "[\"Rock\", \"Wood\"]}}, \"additionalProperties\": false}";
    assert_verdict(schema, "{\"Hard\":\"3\"}", "@8 must be a number");
    assert_verdict(schema, "{\"Hard\":\"3\",\"Kind\":\"Rokc\"}", "did you mean \"Rock\"?");
    assert_verdict(schema, "{\"Hrad\":3}", "did you mean \"Hard\"?");
}

TEST(a_reference_may_name_a_file_but_never_a_host)
{
    assert_verdict("{\"$ref\": \"common.json#/$defs/small\"}", "10", "@0 must be at most 9");
    assert_verdict("{\"$ref\": \"gone.json\"}", "1", "gone.json");
    assert_verdict("{\"$ref\": \"https://example.org/a\"}", "1", "fetched");
}

TEST(a_faulty_schema_is_refused_with_its_place)
{
    assert_verdict("{\n  \"type\": \"nubmer\"}", "1", "block.json:2:11");
    assert_verdict("{\"pattern\": \"(\"}", "1", "block.json:1:13");
    assert_verdict("{\"minimum\": \"1\"}", "1", "block.json:1:13");
    assert_verdict(
        "{\"$schema\": \"https://json-schema.org/draft/2020-12/schema\", \"items\": [true]}", "1",
        "declare draft 7");
    assert_verdict("{\"$schema\": \"http://json-schema.org/draft-03/schema#\"}", "1",
                   "draft-03/schema#\" is not supported");
    assert_verdict("{\"pattern\": \"(?<=a+)b\"}", "1", "not supported: lookbehind");
}

TEST(a_schema_that_never_ends_hits_a_limit)
{
    assert_verdict("{\"$ref\": \"#\"}", "1", "takes too long");
    assert_verdict("{\"pattern\": \"^(a+)+$\"}",
                   "\"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!\"",
                   "takes too long");
}

static bool matches(const char *pattern, const char *subject)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    violation_list violations = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "pattern", pattern);
    buffer_add_char(&json, '}');
    struct schema *schema = compile(buffer_text(&json), &error);
    if (!schema)
        fail_msg("%s: %s", pattern, error.message);
    json.length = 0;
    json_write_string(&json, text_of(subject));
    schema_validate(schema, buffer_text(&json), &violations);
    bool is_match = !violations.count;
    violations_clear(&violations);
    shared_unref(schema);
    buffer_clear(&json);
    return is_match;
}

TEST(patterns_mean_what_they_do_in_ecmascript)
{
    /* A pattern, what it matches, and what it does not. */
    static const char *const cases[][3] = {
        { "^[\\w-.]+$", "a-b.c", "a,b" },
        { "^[+-\\d]+$", "+-1", "," },
        { "^[.,.]$", ",", "a" },
        { "^[^\\uD800-\\uDFFF]$", "\U0001F600", "ab" },
        { "^\\uD83D\\uDE00$", "\U0001F600", "\U0001F601" },
        { "^[\\u{1F600}-\\u{1F602}]$", "\U0001F601", "u" },
        { "^\\p{Space_Separator}$", "\u3000", "\t" },
        { "^\\P{General_Category=Letter_Number}$", "1", "\u2167" },
        { "^\\p{Script=Greek}\\p{Assigned}$", "\u03b1a", "aa" },
        { "^\\s[\\s]$", "\u00a0\ufeff", " \xc2\x85" },
        { "^\\S[^\\S\\n]$", "a\u00a0", "\u00a0\u00a0" },
        { "^.$", "\xc2\x85", "\r" },
        { "^.$", "\U0001F600", "\u2028" },
        { "^\\v\\i$", "\vi", "\ni" },
        { "^(a)?\\1b$", "b", "ab" },
        /* These are PCRE2's own. */
        { "(?is)\\Aa.\\z", "A\n", "A" },
        { "^[[:alpha:]]\\Q.[\\E$", "a.[", "ab[" },
        { "^(.|\\n){1,2000}$", "a\nb", "" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!matches(cases[i][0], cases[i][1]) || matches(cases[i][0], cases[i][2]))
            fail_msg("%s", cases[i][0]);
}

TEST(a_long_string_is_not_searched_from_every_place)
{
    struct buffer value = { 0 };
    buffer_add_char(&value, '"');
    for (size_t i = 0; i < 100000; i++)
        buffer_add_char(&value, 'a');
    buffer_add_char(&value, '"');
    assert_verdict("{\"pattern\": \"[a-z]+\\\\d\"}", buffer_string(&value), "takes too long");
    assert_verdict("{\"pattern\": \".*\\\\d\"}", buffer_string(&value), "must match");
    assert_true(matches("^\"[a-z]+\"$", buffer_string(&value)));
    buffer_clear(&value);
}

TEST(a_missing_member_is_found_among_many)
{
    struct buffer value = { 0 };
    for (int i = 0; i < 100; i++)
        buffer_format(&value, "%c\"m%d\":1", i ? ',' : '{', i);
    buffer_add_char(&value, '}');
    assert_verdict("{\"dependentRequired\": {\"m7\": [\"m99\", \"m100\"]}}", buffer_string(&value),
                   "@0 needs the member \"m100\"");
    buffer_clear(&value);
}

static size_t run_group(const char *file, struct text group)
{
    struct error error = { 0 };
    struct text title = json_member(group, TEXT("description"));
    struct schema *schema = compile(json_member(group, TEXT("schema")), &error);
    if (!schema)
        fail_msg("%s, %.*s: %s", file, TEXT_SHOWN(title), error.message);
    size_t count = 0;
    for (struct json_cursor test = json_enter(json_member(group, TEXT("tests"))); json_step(&test);
         count++) {
        violation_list violations = { 0 };
        schema_validate(schema, json_member(test.value, TEXT("data")), &violations);
        if (!violations.count != json_text_is(json_member(test.value, TEXT("valid")), 't'))
            fail_msg("%s, %.*s: %.*s", file, TEXT_SHOWN(title), TEXT_SHOWN(test.value));
        violations_clear(&violations);
    }
    shared_unref(schema);
    return count;
}

static size_t run_file(const char *path, struct text needs_remote)
{
    struct buffer bytes = { 0 };
    struct json_document document = { 0 };
    problem_list problems = { 0 };
    assert_int_equal(config_read_file(path, &bytes), 0);
    assert_true(json_decode(buffer_text(&bytes),
                            (struct json_dialect){ .max_depth = 128, .accepts_any_value = true },
                            (struct place){ 0 }, &document, &problems));
    size_t count = 0;
    size_t number = 0;
    for (struct json_cursor group = json_enter(blob_text(document.json)); json_step(&group);) {
        char *row = xformat("\n%s\t%zu\t", path + strlen(SUITE), number++);
        if (!text_contains(needs_remote, text_of(row)))
            count += run_group(path, group.value);
        free(row);
    }
    shared_list_clear(&problems);
    json_document_clear(&document);
    buffer_clear(&bytes);
    return count;
}

TEST(the_official_suite_passes)
{
    struct buffer needs_remote = { 0 };
    if (config_read_file(SUITE "NEEDS_REMOTE.tsv", &needs_remote))
        skip();
    string_list files = { 0 };
    size_t count = 0;
    assert_true(files_list_below(SUITE, &files, &(struct error){ 0 }));
    list_each (name, &files) {
        char *path = xformat(SUITE "%s", *name);
        if (!strchr(*name, '/') && text_ends_in(text_of(*name), ".json"))
            count += run_file(path, buffer_text(&needs_remote));
        free(path);
    }
    print_message("%zu cases of the suite passed\n", count);
    assert_true(count > 1000);
    string_list_clear(&files);
    buffer_clear(&needs_remote);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_violation_points_at_its_token),
        cmocka_unit_test(a_reference_may_name_a_file_but_never_a_host),
        cmocka_unit_test(a_faulty_schema_is_refused_with_its_place),
        cmocka_unit_test(a_schema_that_never_ends_hits_a_limit),
        cmocka_unit_test(patterns_mean_what_they_do_in_ecmascript),
        cmocka_unit_test(a_long_string_is_not_searched_from_every_place),
        cmocka_unit_test(a_missing_member_is_found_among_many),
        cmocka_unit_test(the_official_suite_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
