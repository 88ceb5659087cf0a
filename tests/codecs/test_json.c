#include "codecs/json/decode.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/jsonpath/path.h"
#include "tests/support/check.h"

#include <math.h>

struct decoded {
    struct json_document document;
    problem_list problems;
};

static struct decoded decode(struct text bytes)
{
    struct decoded decoded = { 0 };
    json_decode(bytes, (struct json_dialect){ .max_depth = 4 }, (struct place){ .file = "x.json" },
                &decoded.document, &decoded.problems);
    return decoded;
}

static void decoded_clear(struct decoded *decoded)
{
    json_document_clear(&decoded->document);
    shared_list_clear(&decoded->problems);
}

/* The JSON, then each problem's code and position. */
static void assert_decodes(struct text bytes, const char *expected)
{
    struct decoded decoded = decode(bytes);
    struct buffer seen = { 0 };
    buffer_add(&seen, blob_text(decoded.document.json));
    list_each (problem, &decoded.problems)
        buffer_format(&seen, " %s@%u:%u", problem_kinds[(*problem)->code].name,
                      (*problem)->position.line, (*problem)->position.column);
    assert_buffer(&seen, expected);
    decoded_clear(&decoded);
}

TEST(numbers_take_their_shortest_form)
{
    assert_decodes(
        TEXT("{\"a\": [0.1, 2.0, 1e3, 1.50, -0.0, 1e-7, 1e21, 5e-324, 0.30000000000000004]}"),
        "{\"a\":[0.1,2.0,1000.0,1.5,-0.0,1e-7,1e21,5e-324,0.30000000000000004]}");
    assert_decodes(TEXT("{\"a\": [9223372036854775807, -9223372036854775808]}"),
                   "{\"a\":[9223372036854775807,-9223372036854775808]}");
    assert_decodes(TEXT("{\"a\": 9223372036854775808}"),
                   "{\"a\":9.223372036854776e18} number-rounded@1:7");
}

TEST(every_double_reads_back_the_same)
{
    uint64_t seed = 2;
    struct buffer out = { 0 };
    for (int i = 0; i < 50000; i++) {
        uint64_t bits = random_next(&seed);
        double value = (double)(bits % 10000000) / pow(10, i % 9);
        if (i % 2)
            memcpy(&value, &bits, sizeof value);
        if (!isfinite(value))
            continue;
        out.length = 0;
        json_write_double(&out, value);
        if (strtod(buffer_string(&out), NULL) != value || !strpbrk(out.data, ".e"))
            fail_msg("%.17g was written as %s", value, out.data);
    }
    buffer_clear(&out);
}

TEST(what_people_and_the_game_write_is_accepted)
{
    assert_decodes(
        TEXT("// note\n{\"a\": [True, FALSE, Null,], /* b */ \"b\": [+1, 007, 1., -02.5],}"),
        "{\"a\":[true,false,null],\"b\":[1,7,1.0,-2.5]}");
    assert_decodes(TEXT("{\u2003\"a\": \"// \\u00e9\\/\\u0000\"}"),
                   "{\"a\":\"// \u00e9/\\u0000\"}");
    assert_decodes(TEXT("{\"a\": 1}\n}"), "{\"a\":1} trailing-text@2:1");
}

TEST(wide_encodings_are_converted)
{
    assert_decodes(TEXT("\xef\xbb\xbf{}"), "{}");
    assert_decodes(TEXT("\xff\xfe{\0\"\0\x3d\xd8\0\xde\"\0:\0\x31\0}\0"), "{\"\U0001F600\":1}");
    assert_decodes(TEXT("\0{\0}"), "{}");
    assert_decodes(TEXT("\xff\xfe\0\0{\0\0\0}\0\0\0"), "{}");
    assert_decodes(TEXT("{\n \"caf\xe9\": 1}"), " encoding@2:6");
}

TEST(a_damaged_wide_file_is_refused_at_the_fault)
{
    /* Half a surrogate pair, high and then low, and half a unit. */
    assert_decodes(TEXT("{\0\n\0\"\0\x3d\xd8\"\0"), " encoding@2:2");
    assert_decodes(TEXT("\xfe\xff\0{\xde\0\0}"), " encoding@1:2");
    assert_decodes(TEXT("{\0}\0\n"), " encoding@1:3");
    /* UTF-32 has no surrogates, and nothing beyond U+10FFFF. */
    assert_decodes(TEXT("{\0\0\0\0\xd8\0\0"), " encoding@1:2");
    assert_decodes(TEXT("\0\0\0{\0\x11\0\0"), " encoding@1:2");
}

TEST(of_two_members_the_last_wins_but_the_first_parent)
{
    assert_decodes(TEXT("{\"a\": 1, \"Parent\": \"x\",\n\"\\u0061\": 2, \"Parent\": \"y\"}"),
                   "{\"Parent\":\"x\",\"a\":2} duplicate-member@1:2 duplicate-member@2:14");
}

TEST(a_syntax_error_gives_its_place_and_cause)
{
    const struct {
        struct text text;
        const char *expected;
    } cases[] = {
        { TEXT(""), "1:1 the file is empty; it must hold one object, { ... }" },
        { TEXT("{\"a\": 1\r\n \"b\": 2}"), "2:2 expected a comma before \"b\"" },
        { TEXT("{\"\u00e9\": [1 2]}"), "1:10 expected a comma before 2" },
        { TEXT("{a: 1}"), "1:2 expected a member name in double quotes, but found a" },
        { TEXT("{\"a\": 1, 2: 3}"), "1:10 expected a member name in double quotes, but found 2" },
        { TEXT("{\"a\": 'b'}"), "1:7 JSON needs double quotes, not single ones" },
        { TEXT("{\"a\": \u201cb\u201d}"),
          "1:7 this is a curly quote; JSON needs straight ones (\")" },
        { TEXT("{\"a\":\u00a01}"),
          "1:6 this is a no-break space (U+00A0); replace it with an ordinary space" },
        { TEXT("{ /* open"), "1:3 this comment is never closed" },
        { TEXT("{\"a\": NaN}"), "1:7 NaN is not a JSON number" },
        { TEXT("{\"a\": .5}"), "1:7 a number needs a digit before its decimal point" },
        { TEXT("{\"a\": \"b\n}"), "1:7 this string is not closed on its line" },
        { TEXT("{\"a\": \"C:\\dir\"}"),
          "1:7 this string has an invalid escape; write a backslash as \\\\" },
        { TEXT("{\"a\": \"\\u12\"}"),
          "1:7 this string has an invalid escape; write a backslash as \\\\" },
        { TEXT("{\"a\": \"\\"),
          "1:7 this string has an invalid escape; write a backslash as \\\\" },
        { TEXT("{\"a\": \"x\ty\"}"), "1:7 control character 0x9 in this string" },
        { TEXT("{\"a\": \"\\q\t\"}"),
          "1:7 this string has an invalid escape; write a backslash as \\\\" },
        { TEXT("{\"a\": \"\\ud83d\\ude00\\ud83d\"}"),
          "1:7 invalid Unicode '\\uD83D' in this string" },
        { TEXT("{\"a\": \"\\ud83d\\u0041\"}"),
          "1:7 invalid Unicode '\\uD83D\\u0041' in this string" },
        { TEXT("{\"a\": \"\\\\ud83d\\ude00\"}"), "1:7 invalid Unicode '\\uDE00' in this string" },
        { TEXT("{\"\\u0000\": 1}"), "1:2 NUL byte in object key not supported in this string" },
        { TEXT("{\"a\": 1 \"\t\"}"), "1:9 control character 0x9 in this string" },
        { TEXT("{\"a\": 1e999}"), "1:7 the number 1e999 is too large" },
        { TEXT("{\"a\": 123456789012345678901234ab}"),
          "1:7 123456789012345678901234ab is not a JSON value; text needs double quotes" },
        { TEXT("{\"a\": 1e}"), "1:7 1e is not a JSON value; text needs double quotes" },
        { TEXT("{\"a\": 12px}"), "1:7 expected a comma or '}', but found 12px" },
        { TEXT("{\"a\": [1.2.3]}"), "1:8 expected a comma or ']', but found 1.2.3" },
        { TEXT("{\"a\": stone}"), "1:7 stone is not a JSON value; text needs double quotes" },
        { TEXT("{\"a\": \0}"), "1:7 unexpected NUL byte" },
        { TEXT("12px"), "1:1 12px is not a JSON value; text needs double quotes" },
        { TEXT("{\"a\": }"), "1:7 expected a value, but found }" },
        { TEXT("{\"a\" 1}"), "1:6 expected ':' after \"a\"" },
        { TEXT("{\"a\" \"b\"}"), "1:6 expected ':' after \"a\"" },
        { TEXT("{\"a\": {\"b\"}}"), "1:11 expected ':' after \"b\"" },
        { TEXT("{\"a\": [1}"), "1:9 expected a comma or ']', but found }" },
        { TEXT("{\"a\": [1,}"), "1:10 expected a value or ']', but found }" },
        { TEXT("{\"a\": [{\"b\": 1, // c\n], \"d\": 2}"),
          "2:1 expected a member or '}', but found ]" },
        { TEXT("{\"a\": {}]"), "1:9 expected a comma or '}', but found ]" },
        { TEXT("{\"a\": [\"b\": 1]}"), "1:11 expected a comma or ']', but found :" },
        { TEXT("{\"a\": [,]}"), "1:8 expected a value, but found ," },
        { TEXT("{\"a\": 1,,}"), "1:9 expected a member name in double quotes, but found ," },
        { TEXT("{\"a\": {} {}}"), "1:10 expected a comma before {" },
        { TEXT("{\"a\": 1, \"a\": 2 3}"), "1:17 expected a comma before 3" },
        { TEXT("{\n\"a\": 1,"), "2:7 the file ends after this, before its object is closed" },
        { TEXT("{\"a\": \"b"), "1:7 the file ends after this, before its object is closed" },
        { TEXT("\n [1]"), "2:2 the file must hold one object, { ... }, but holds an array" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct decoded decoded = decode(cases[i].text);
        struct buffer seen = { 0 };
        assert_int_equal(decoded.problems.count, 1);
        const struct problem *problem = decoded.problems.items[0];
        assert_int_equal(problem->code, PROBLEM_SYNTAX);
        buffer_format(&seen, "%u:%u %s", problem->position.line, problem->position.column,
                      problem->message);
        assert_buffer(&seen, cases[i].expected);
        decoded_clear(&decoded);
    }
}

TEST(nesting_is_limited)
{
    assert_decodes(TEXT("{\"a\": [[[]]]}"), "{\"a\":[[[]]]}");
    assert_decodes(TEXT("{\"a\": [[[[]]]]}"), " limit@1:10");
}

TEST(a_value_keeps_its_position_through_every_rewrite)
{
    struct decoded decoded =
        decode(TEXT("{\"x\": {\"gone\": 1}, /* \u00e9 */ \"n\": 1.50,\r"
                    "  \"x\": +2,\n\t\"\u00e9\": \"\\u0041\", \"last\": true}"));
    struct text json = blob_text(decoded.document.json);
    struct json_mark mark = { 0 };
    struct position last =
        json_locate(&decoded.document, &mark, json_member(json, TEXT("last")).data);
    struct position earlier =
        json_locate(&decoded.document, &mark, json_member(json, TEXT("n")).data);
    assert_memory_equal(&last, (&(struct position){ 3, 25 }), sizeof last);
    assert_memory_equal(&earlier, (&(struct position){ 1, 33 }), sizeof last);
    decoded_clear(&decoded);
}

TEST(mangled_files_decode_to_stable_json_or_an_error)
{
    static const char pieces[] = "{}[],:\"\\/* \n+-.0e1tT\xc3\xa9";
    uint64_t seed = 3;
    for (int i = 0; i < 30000; i++) {
        char text[] =
            "{\"a\": [1.5, \"x\\n\", {\"a\": true}], // c\n \"b\": {\"a\": null, \"c\": -0}}";
        for (size_t changes = 1 + random_below(&seed, 3); changes--;)
            text[random_below(&seed, sizeof text - 1)] = pieces[random_below(&seed, sizeof pieces)];
        struct decoded decoded = decode((struct text){ text, sizeof text - 1 });
        if (decoded.document.json)
            assert_decodes(blob_text(decoded.document.json), decoded.document.json->data);
        else
            assert_true(decoded.problems.count && decoded.problems.items[0]->position.line);
        decoded_clear(&decoded);
    }
}

static void add_random_value(struct buffer *out, uint64_t *seed, int depth)
{
    static const char *const pieces[] = { "a", "bcdefgh", "]", "}", "{[", ",", "\\\"", "\\\\" };
    if (!depth || !random_below(seed, 3)) {
        /* Most have no escape, or every value would take the slow way. */
        size_t kinds = COUNT_OF(pieces) - (random_below(seed, 6) ? 2 : 0);
        buffer_add_char(out, '"');
        for (size_t left = random_below(seed, 14); left; left--)
            buffer_add_string(out, pieces[random_below(seed, kinds)]);
        buffer_add_char(out, '"');
        return;
    }
    bool is_object = random_below(seed, 2);
    buffer_add_char(out, is_object ? '{' : '[');
    for (size_t left = random_below(seed, 4); left; left--) {
        json_put(out, is_object ? &"wxyz"[left] : NULL);
        add_random_value(out, seed, depth - 1);
    }
    buffer_add_char(out, is_object ? '}' : ']');
}

TEST(a_step_ends_with_its_value_wherever_brackets_and_escapes_fall)
{
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        struct buffer json = { 0 };
        size_t ends[4];
        buffer_add_char(&json, '[');
        for (size_t i = 0; i < COUNT_OF(ends); i++) {
            json_put(&json, NULL);
            add_random_value(&json, &seed, 4);
            ends[i] = json.length;
        }
        buffer_add_char(&json, ']');
        struct json_cursor element = json_enter(buffer_text(&json));
        for (size_t i = 0; i < COUNT_OF(ends); i++) {
            assert_true(json_step(&element));
            assert_ptr_equal(text_end(element.value), json.data + ends[i]);
        }
        assert_false(json_step(&element));
        buffer_clear(&json);
    }
}

TEST(paths_select_as_in_redisjson)
{
    static const char *const cases[][2] = {
        { "$.A.B[0]", "1 " },
        { "A.B[-1]", "{\"C\":4} " },
        { "$.A.B[7]", "" },
        { "$.A.B[0:2]", "1 2 " },
        { "$.A.B[::2]", "1 {\"C\":4} " },
        { "$.A.B[1,0]", "2 1 " },
        { "$..C", "5 4 " },
        { "$['x.y']", "6 " },
        { "$.A.*[0]", "1 " },
        { ".[\"C\"]", "5 " },
        { "$.C.D", "" },
        { "$.A[", NULL },
        { "$A", NULL },
        { "$.A.B[?(@>1)]", "2 " },
    };
    struct text json = TEXT("{\"A\":{\"B\":[1,2,{\"C\":4}]},\"C\":5,\"x.y\":6}");
    text_list matches = { 0 };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error = { 0 };
        struct buffer seen = { 0 };
        assert_int_equal(json_path_select(json, text_of(cases[i][0]), &matches, &error),
                         cases[i][1] != NULL);
        error_clear(&error);
        if (!cases[i][1])
            continue;
        list_each (match, &matches)
            buffer_format(&seen, "%.*s ", TEXT_SHOWN(*match));
        assert_buffer(&seen, cases[i][1]);
    }
    list_clear(&matches);
}

TEST(a_plain_path_selects_what_any_path_would)
{
    static const char *const starts[] = { "$", "$", "", "A" };
    static const char *const pieces[] = { ".A",   ".A",
                                          ".B",   ".B",
                                          "[0]",  "[1]",
                                          "[2]",  "[-1]",
                                          ".0",   ".$",
                                          "[-0]", "[01]",
                                          ".",    "[",
                                          "]",    "A",
                                          ".*",   " ",
                                          ".\"",  "['A']",
                                          "[A]",  "[99999999999999999999]" };
    struct text json = TEXT("{\"AA\":\"}\\\"\",\"A\":{\"B\":[1,{\"A\":[]}],\"A\":{},\"0\":null},"
                            "\"B\":[[2,\"]\"],{\"B\":3}],\"$\":4,\"\\\"\":5}");
    uint64_t seed = 7;
    size_t counts[2] = { 0 };
    text_list matches = { 0 };
    for (int i = 0; i < 20000; i++) {
        struct buffer path = { 0 };
        struct error error = { 0 };
        struct text match;
        buffer_add_string(&path, starts[random_below(&seed, COUNT_OF(starts))]);
        for (size_t left = random_below(&seed, 5); left; left--)
            buffer_add_string(&path, pieces[random_below(&seed, COUNT_OF(pieces))]);
        if (json_path_select_plain(json, buffer_text(&path), &match)) {
            counts[match.data != NULL]++;
            assert_true(json_path_select(json, buffer_text(&path), &matches, &error));
            assert_int_equal(matches.count, match.data != NULL);
            list_each (other, &matches)
                assert_true(other->data == match.data && other->length == match.length);
        }
        buffer_clear(&path);
    }
    assert_true(counts[0] > 1000 && counts[1] > 1000);
    list_clear(&matches);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_take_their_shortest_form),
        cmocka_unit_test(every_double_reads_back_the_same),
        cmocka_unit_test(what_people_and_the_game_write_is_accepted),
        cmocka_unit_test(wide_encodings_are_converted),
        cmocka_unit_test(a_damaged_wide_file_is_refused_at_the_fault),
        cmocka_unit_test(of_two_members_the_last_wins_but_the_first_parent),
        cmocka_unit_test(a_syntax_error_gives_its_place_and_cause),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(a_value_keeps_its_position_through_every_rewrite),
        cmocka_unit_test(mangled_files_decode_to_stable_json_or_an_error),
        cmocka_unit_test(a_step_ends_with_its_value_wherever_brackets_and_escapes_fall),
        cmocka_unit_test(paths_select_as_in_redisjson),
        cmocka_unit_test(a_plain_path_selects_what_any_path_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
