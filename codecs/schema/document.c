#include "codecs/schema/document.h"

#include "codecs/json/decode.h"
#include "codecs/json/stages.h"

/* The end of the string or comment that starts at `at`, or else of that byte. */
static const char *skip_text(const char *at, const char *end)
{
    struct text rest = text_between(at, end);
    if (*at == '"') {
        for (at++; at < end && *at != '"'; at++)
            at += *at == '\\' && at + 1 < end;
        return at < end ? at + 1 : end;
    }
    if (*at != '/' || rest.length < 2 || (at[1] != '/' && at[1] != '*'))
        return at + 1;
    const char *close = text_find(text_from(rest, 2), at[1] == '/' ? TEXT("\n") : TEXT("*/"));
    return close ? close + 1 + (at[1] == '*') : end;
}

/* Leaves `out` empty if there is nothing to respell. */
static void respell_numbers(struct buffer *out, struct text bytes)
{
    const char *end = text_end(bytes);
    const char *copied = bytes.data;
    if (!text_contains(bytes, TEXT("NaN")) && !text_contains(bytes, TEXT("Infinity")))
        return;
    for (const char *at = bytes.data; at < end;) {
        struct text word = *at == 'N' ? TEXT("NaN") : TEXT("Infinity");
        if (*at != *word.data || !text_starts_with(text_between(at, end), word)) {
            at = skip_text(at, end);
            continue;
        }
        buffer_add(out, text_between(copied, at));
        buffer_add_string(out, *at == 'N' ? "null" : "1.79e308");
        copied = at += word.length;
    }
    if (out->length)
        buffer_add(out, text_between(copied, end));
}

bool schema_document_decode(const char *name, struct text bytes, struct json_document *out,
                            struct error *error)
{
    struct json_dialect dialect = { .max_depth = MAX_SCHEMA_NESTING, .accepts_any_value = true };
    problem_list problems = { 0 };
    struct buffer respelled = { 0 };
    bool ok = json_read_plain(bytes, MAX_SCHEMA_NESTING, out);
    if (!ok) {
        respell_numbers(&respelled, bytes);
        ok = json_decode(respelled.length ? buffer_text(&respelled) : bytes, dialect,
                         (struct place){ 0 }, out, &problems);
    }
    if (!ok) {
        const struct problem *cause = problems.items[problems.count - 1];
        error_set(error, "%s:%u:%u: %s", name, cause->position.line, cause->position.column,
                  cause->message);
    }
    shared_list_clear(&problems);
    buffer_clear(&respelled);
    return ok;
}
