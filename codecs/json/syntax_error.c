/* Says in a modder's terms why a file is not JSON. */
#include "codecs/json/decode.h"
#include "codecs/json/minify.h"
#include "codecs/json/scan.h"
#include "codecs/json/stages.h"

#define SINGLE_QUOTES "JSON needs double quotes, not single ones"

enum {
    UNIT_ESCAPE_BYTES = 6
};

enum expected {
    EXPECTED_VALUE,
    EXPECTED_NAME,
    EXPECTED_COLON,
    /* For these two, a comma would do as well. */
    EXPECTED_OBJECT_END,
    EXPECTED_ARRAY_END,
    EXPECTED_NOTHING,
};

static const struct {
    const char *prefix;
    const char *advice;
} familiar_slips[] = {
    { "'", SINGLE_QUOTES },
    { "\u201c", "this is a curly quote; JSON needs straight ones (\")" },
    { "\u201d", "this is a curly quote; JSON needs straight ones (\")" },
    { "\u2018", "this is a curly quote; JSON needs straight double ones (\")" },
    { "\u00a0", "this is a no-break space (U+00A0); replace it with an ordinary space" },
    { "\ufeff", "a byte order mark may only start the file" },
    { "/*", "this comment is never closed" },
    { "#", "# does not start a comment in JSON" },
    { "<<<<<<<", "this is a merge conflict that has not been resolved" },
    { "NaN", "NaN is not a JSON number" },
    { "Infinity", "Infinity is not a JSON number" },
    { "-Infinity", "-Infinity is not a JSON number" },
    { ".", "a number needs a digit before its decimal point" },
};

static bool ends_value(struct text token)
{
    return token.length && !ascii_is_one_of(token.data[0], "{[,:");
}

/* The UTF-16 unit of the \u escape that starts `rest`, or -1. */
static int32_t escaped_unit(struct text rest)
{
    if (rest.length < UNIT_ESCAPE_BYTES || !text_starts_with(rest, TEXT("\\u")))
        return -1;
    int32_t unit = 0;
    for (size_t i = 2; i < UNIT_ESCAPE_BYTES; i++) {
        if (ascii_hex_value(rest.data[i]) < 0)
            return -1;
        unit = unit * 16 + ascii_hex_value(rest.data[i]);
    }
    return unit;
}

static bool is_low_surrogate(int32_t unit)
{
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

/* For a string whose escapes are well-formed. NULL if all its surrogates are in pairs. */
static char *explain_surrogates(struct text string)
{
    for (size_t at = 0; at < string.length; at += string.data[at] == '\\' ? 2 : 1) {
        int32_t unit = escaped_unit(text_from(string, at));
        if (unit < 0xD800 || unit > 0xDFFF)
            continue;
        at += UNIT_ESCAPE_BYTES;
        int32_t next = escaped_unit(text_from(string, at));
        if (is_low_surrogate(unit) || next < 0)
            return xformat("invalid Unicode '\\u%04X' in this string", unit);
        if (!is_low_surrogate(next))
            return xformat("invalid Unicode '\\u%04X\\u%04X' in this string", unit, next);
    }
    return NULL;
}

/* NULL for a sound string, which then only stands in the wrong place. */
static char *explain_string(struct text string)
{
    if (ascii_is_one_of(string.data[string.length - 1], "\r\n"))
        return xstrdup("this string is not closed on its line");
    for (size_t at = 0; at < string.length; at++) {
        if ((uint8_t)string.data[at] < ' ')
            return xformat("control character 0x%x in this string", string.data[at]);
        if (string.data[at] != '\\' || escaped_unit(text_from(string, at)) >= 0)
            continue;
        if (++at == string.length || !ascii_is_one_of(string.data[at], "\"\\/bfnrt"))
            return xstrdup("this string has an invalid escape; write a backslash as \\\\");
    }
    return explain_surrogates(string);
}

/* jansson gives one code for most faults of grammar, so what it was waiting for is worked out from
 * the JSON before the fault, which is valid as far as it goes. */
static enum expected expected_after(struct text json)
{
    struct buffer open_brackets = { 0 };
    enum expected expected = EXPECTED_VALUE;
    for (const char *at = json.data; at < text_end(json); at = json_token_end(at, text_end(json))) {
        if (ascii_is_one_of(*at, "{["))
            buffer_add_char(&open_brackets, *at);
        open_brackets.length -= ascii_is_one_of(*at, "}]");
        bool is_in_object = text_ends_with(buffer_text(&open_brackets), TEXT("{"));
        if (ascii_is_one_of(*at, "{[,:"))
            expected = is_in_object && *at != ':' ? EXPECTED_NAME : EXPECTED_VALUE;
        else if (*at == '"' && expected == EXPECTED_NAME)
            expected = EXPECTED_COLON;
        else if (open_brackets.length)
            expected = is_in_object ? EXPECTED_OBJECT_END : EXPECTED_ARRAY_END;
        else
            expected = EXPECTED_NOTHING;
    }
    buffer_clear(&open_brackets);
    return expected;
}

static enum expected expected_at_fault(const struct minified *seen)
{
    struct text json = buffer_text(&seen->json);
    enum expected expected = expected_after((struct text){ json.data, seen->last_offset });
    /* To jansson, a word such as `12px` is a value and then a fault. */
    struct buffer unused = { 0 };
    if (expected == EXPECTED_VALUE &&
        json_canonicalize(text_from(json, seen->last_offset), true, &unused, NULL) == JSON_GOES_ON)
        expected = expected_after(json);
    buffer_clear(&unused);
    return expected;
}

/* Whether the number at the end of `json` has a fraction or an exponent. */
static bool ends_in_real(struct text json)
{
    while (json.length && ascii_is_digit(json.data[json.length - 1]))
        json.length--;
    json.length -= json.length && ascii_is_one_of(json.data[json.length - 1], "+-");
    return json.length && ascii_is_one_of(json.data[json.length - 1], ".eE");
}

static bool awaits_end(enum expected expected)
{
    return expected == EXPECTED_OBJECT_END || expected == EXPECTED_ARRAY_END;
}

static char *explain_misplaced(const struct minified *seen, enum expected expected)
{
    struct text token = seen->last.text;
    bool is_separator = ascii_is_one_of(token.data[0], "}],:");
    if (expected == EXPECTED_COLON)
        return xformat("expected ':' after %.*s", TEXT_SHOWN(seen->before_last.text));
    if (ends_value(seen->before_last.text) && !is_separator)
        return xformat("expected a comma before %.*s", TEXT_SHOWN(token));
    if (expected == EXPECTED_NAME)
        return xformat("expected a member name in double quotes, but found %.*s",
                       TEXT_SHOWN(token));
    if (awaits_end(expected))
        return xformat("expected %s or '%c', but found %.*s",
                       !text_is(seen->before_last.text, ",") ? "a comma"
                       : expected == EXPECTED_OBJECT_END     ? "a member"
                                                             : "a value",
                       expected == EXPECTED_OBJECT_END ? '}' : ']', TEXT_SHOWN(token));
    if (is_separator)
        return xformat("expected a value, but found %c", token.data[0]);
    if (!token.data[0])
        return xstrdup("unexpected NUL byte");
    return xformat("%.*s is not a JSON value; text needs double quotes", TEXT_SHOWN(token));
}

/* `seen` is the text, minified as far as the token that has the fault. */
static char *explain(struct text text, const struct minified *seen, enum json_parse_result result,
                     const struct json_parse_error *error)
{
    struct text token = seen->last.text;
    for (size_t i = 0; i < COUNT_OF(familiar_slips); i++)
        if (text_starts_with(text_between(token.data, text_end(text)),
                             text_of(familiar_slips[i].prefix)))
            return xstrdup(familiar_slips[i].advice);

    if (result == JSON_NUL_IN_NAME)
        return xstrdup("NUL byte in object key not supported in this string");
    /* An integer of any size is accepted, unless it only starts a word such as a long hex id. */
    if (result == JSON_NUMBER_TOO_LARGE)
        return ends_in_real((struct text){ seen->json.data, error->offset })
                   ? xformat("the number %.*s is too large", TEXT_SHOWN(token))
                   : explain_misplaced(seen, EXPECTED_VALUE);
    char *message = is_json_string(token) ? explain_string(token) : NULL;
    return message ? message : explain_misplaced(seen, expected_at_fault(seen));
}

/* A trailing comma is dropped only once the bracket after it is read. So a reading that should end
 * at the wrong bracket of `[1,}` ends at the comma, and has to go on for one token. */
static void pass_trailing_comma(struct text text, struct minified *seen)
{
    if (!text_is(seen->last.text, ",") || !awaits_end(expected_at_fault(seen)))
        return;
    struct minified next = { 0 };
    json_minify(text_between(text_end(seen->last.text), text_end(text)), SIZE_MAX, 1, &next);
    if (next.last.text.data) {
        minified_clear(seen);
        *seen = (struct minified){ 0 };
        json_minify(text_between(text.data, text_end(next.last.text)), SIZE_MAX, SIZE_MAX, seen);
    }
    minified_clear(&next);
}

struct problem *json_explain_error(struct text text, enum json_parse_result result,
                                   const struct json_parse_error *error, struct place place)
{
    struct minified seen = { 0 };
    json_minify(text, SIZE_MAX,
                result == JSON_ENDS_EARLY || !error->offset ? SIZE_MAX : error->offset, &seen);
    char *message;
    if (!seen.last.text.data) {
        place.position = (struct position){ 1, 1 };
        message = xstrdup("the file is empty; it must hold one object, { ... }");
    } else if (result == JSON_ENDS_EARLY) {
        place.position = seen.last.position;
        message = xstrdup("the file ends after this, before its object is closed");
    } else {
        pass_trailing_comma(text, &seen);
        place.position = seen.last.position;
        message = explain(text, &seen, result, error);
    }
    struct problem *problem = problem_new(PROBLEM_SYNTAX, place, "%s", message);
    free(message);
    minified_clear(&seen);
    return problem;
}

bool json_fault_is_single_quote(const struct problem *cause)
{
    return strcmp(cause->message, SINGLE_QUOTES) == 0;
}
