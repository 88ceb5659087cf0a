#include "codecs/yaml/convert.h"
#include "tests/support/check.h"

/* The JSON, or the error. For the caller to free. */
static char *read_yaml(const char *text)
{
    struct yaml_file file;
    struct error error = { 0 };
    struct buffer json = { 0 };
    if (!yaml_file_parse(&file, "a", text_of(text), &error) ||
        !yaml_write_json(&file, yaml_file_root(&file), &json)) {
        json.length = 0;
        buffer_add_string(&json, error.message);
    }
    yaml_file_clear(&file);
    error_clear(&error);
    return buffer_take(&json);
}

static void assert_reads(const char *const cases[][2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *result = read_yaml(cases[i][0]);
        if (!text_starts_with(text_of(result), text_of(cases[i][1])))
            fail_msg("%s gave %s", cases[i][0], result);
        free(result);
    }
}

TEST(scalars_have_the_types_of_the_core_schema)
{
    static const char *const cases[][2] = {
        { "[0x1F, 0xff, 0o17, 017, +12, -0, 0x7FFFFFFFFFFFFFFF]",
          "[31,255,15,17,12,0,9223372036854775807]" },
        { "[.5, -.5, +1., 1.e2, 00.25, 2E-1, -12e+1]", "[0.5,-0.5,1.0,100.0,0.25,0.2,-120.0]" },
        { "[~, null, Null, NULL, true, True, TRUE, false, False, FALSE]",
          "[null,null,null,null,true,true,true,false,false,false]" },
        { "[nULL, tRue, yes, off, 0X1F, -0x1, 0o8, 0x, 0b1]",
          "[\"nULL\",\"tRue\",\"yes\",\"off\",\"0X1F\",\"-0x1\",\"0o8\",\"0x\",\"0b1\"]" },
        { "[1_000, 1e, ., +, 1.2.3, +.nan, .e1, 2001-01-01]",
          "[\"1_000\",\"1e\",\".\",\"+\",\"1.2.3\",\"+.nan\",\".e1\",\"2001-01-01\"]" },
        { "{0x1F: '0x1F', b: }", "{\"0x1F\":\"0x1F\",\"b\":null}" },
        { "[1, .inf]", "a:1:5: .inf is no finite number" },
        { "[.NaN]", "a:1:2: .NaN is no finite number" },
        { "[1e999]", "a:1:2: 1e999 is no finite number" },
        { "[0x8000000000000000]", "a:1:2: 0x8000000000000000 is no finite number" },
    };
    assert_reads(cases, COUNT_OF(cases));
}

TEST(a_tag_decides_the_type)
{
    static const char *const cases[][2] = {
        { "[!!str 12, 12, ! true, &a !!str ~, *a, [!!str 1], !!str ]",
          "[\"12\",12,\"true\",\"~\",\"~\",[\"1\"],\"\"]" },
        { "[!!int '0x10', !!float 2, !!bool \"True\", !!null '', !!seq [], !!map {}]",
          "[16,2.0,true,null,[],{}]" },
        { "!Thing {a: !unit 3}", "{\"a\":3}" },
        { "[!!int 1.5]", "a:1:2: \"1.5\" is no !!int" },
        { "[!!bool yes]", "a:1:2: \"yes\" is no !!bool" },
        { "[!!null 0]", "a:1:2: \"0\" is no !!null" },
        { "[!!map a]", "a:1:2: \"a\" is no !!map" },
        { "[!!str []]", "a:1:2: a list is no !!str" },
    };
    assert_reads(cases, COUNT_OF(cases));
}

TEST(strings_that_look_like_other_types_are_written_so_that_they_stay_strings)
{
    const char *json =
        "{\"0x1F\":[\"0x1F\",\"0o17\",\".inf\",\"!!str\",\"Null\",\"a:\u00a0b\",1.0]}";
    struct buffer yaml = { 0 };
    yaml_write(&yaml, text_of(json));
    char *again = read_yaml(buffer_string(&yaml));
    assert_string_equal(again, json);
    free(again);
    buffer_clear(&yaml);
}

TEST(what_pasting_brings_is_named_on_its_line)
{
    static const char *const cases[][2] = {
        { "a:\u00a0[1]\nb: 2", "a:1:3: there is a no-break space (U+00A0) after the colon" },
        { "a: 1\nb:\u00a02\n\nc: 3", "a:2:3: there is a no-break space" },
        { "a: 1\nb:\u00a02", "a:2:3: there is a no-break space" },
        { "a:\u00a01", "a:1:3: there is a no-break space" },
        { "a:\n  b:\u00a01", "a:2:5: there is a no-break space" },
        { "a:\n  - b:\u30001", "a:2:7: there is an unusual space (U+3000)" },
        { "{a:\u00a01}", "a:1:4: there is a no-break space" },
        { "a:\n\u00a0\u00a0b: 1", "a:2:1: there is a no-break space (U+00A0) in the indentation" },
        { "a:\n  -\u00a0b", "a:2:4: there is a no-break space (U+00A0) after the dash" },
        { "```yaml\na: 1\n```", "a:1:1: this is a Markdown code fence" },
        { "~~~\na: 1\n~~~", "a:1:1: this is a Markdown code fence" },
        { "a: 1\n```", "a:2:1: this is a Markdown code fence" },
        { "a: Note:\u00a0b # c:\u00a0d", "{\"a\":\"Note:\u00a0b\"}" },
        { "a: |\n  ```\n  b:\u00a0c", "{\"a\":\"```\\nb:\u00a0c\"}" },
    };
    assert_reads(cases, COUNT_OF(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_have_the_types_of_the_core_schema),
        cmocka_unit_test(a_tag_decides_the_type),
        cmocka_unit_test(strings_that_look_like_other_types_are_written_so_that_they_stay_strings),
        cmocka_unit_test(what_pasting_brings_is_named_on_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
