#include "codecs/json/syntax_error.h"

#include "codecs/json/minify.h"

static const struct {
    const char *prefix;
    const char *advice;
} familiar_slips[] = {
    { "'", "JSON needs double quotes, not single ones" },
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

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool ends_value(struct text token)
{
    return token.length && !is_one_of(token.data[0], "{[,:");
}

static char *explain(const struct minified *seen, struct text from_token, const char *reason)
{
    struct text token = seen->last.text;
    char first = token.data[0];
    for (size_t i = 0; i < COUNT_OF(familiar_slips); i++)
        if (text_starts_with(from_token, text_of(familiar_slips[i].prefix)))
            return xstrdup(familiar_slips[i].advice);

    bool expects = strstr(reason, "expected") && !strstr(reason, "newline");
    if (first == '"' && !expects) {
        if (is_one_of(token.data[token.length - 1], "\r\n"))
            return xstrdup("this string is not closed on its line");
        if (strstr(reason, "invalid escape"))
            return xstrdup("this string has an invalid escape; write a backslash as \\\\");
        return xformat("%s in this string", reason);
    }
    if (strstr(reason, "overflow"))
        return xformat("the number %.*s is too large", TEXT_SHOWN(token));
    if (strstr(reason, "':' expected"))
        return xformat("expected ':' after %.*s", TEXT_SHOWN(seen->before_last.text));
    if (ends_value(seen->before_last.text) && !is_one_of(first, "}],:"))
        return xformat("expected a comma before %.*s", TEXT_SHOWN(token));
    if (strstr(reason, "string or '}' expected"))
        return xformat("expected a member name in double quotes, but found %.*s",
                       TEXT_SHOWN(token));
    if (strstr(reason, "'}' expected") || strstr(reason, "']' expected"))
        return xformat("expected a comma or '%c', but found %.*s", reason[1], TEXT_SHOWN(token));
    if (is_one_of(first, "}],:"))
        return xformat("expected a value, but found %c", first);
    if (!first)
        return xstrdup("unexpected NUL byte");
    return xformat("%.*s is not a JSON value; text needs double quotes", TEXT_SHOWN(token));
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
        place.position = seen.last.position;
        message = explain(&seen, text_between(seen.last.text.data, text_end(text)), error->reason);
    }
    struct problem *problem = problem_new(PROBLEM_SYNTAX, place, "%s", message);
    free(message);
    minified_clear(&seen);
    return problem;
}
