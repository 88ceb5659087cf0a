#include "codecs/json/scan.h"

#include "codecs/base/word.h"
#include "codecs/json/block.h"

#include <math.h>

const char *json_kind_name(struct text value)
{
    switch (value.data[0]) {
    case '{':
        return "an object";
    case '[':
        return "an array";
    case '"':
        return "a string";
    case 't':
    case 'f':
        return "a boolean";
    case 'n':
        return "null";
    default:
        return "a number";
    }
}

static inline const char *string_end(const char *at, const char *end)
{
    at++;
#ifdef __SSE2__
    for (; end - at >= BLOCK_BYTES && !block_marks_equal(at, '\\'); at += BLOCK_BYTES) {
        unsigned quotes = block_marks_equal(at, '"');
        if (quotes)
            return at + __builtin_ctz(quotes) + 1;
    }
#endif
    while (end - at >= WORD_BYTES) {
        uint64_t word = word_at(at);
        uint64_t marks = word_marks_equal(word, '"') | word_marks_equal(word, '\\');
        if (!marks)
            at += WORD_BYTES;
        else if (*(at += word_first_mark(marks)) == '"')
            return at + 1;
        else
            at += 2;
    }
    for (; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

static bool is_punctuation(char c)
{
    return c == ',' || c == ':' || c == '{' || c == '}' || c == '[' || c == ']';
}

const char *json_token_end(const char *at, const char *end)
{
    if (*at == '"')
        return string_end(at, end);
    if (is_punctuation(*at))
        return at + 1;
    while (at < end && !is_punctuation(*at))
        at++;
    return at;
}

static const char *value_end(const char *at, const char *end)
{
    if (*at != '{' && *at != '[')
        return json_token_end(at, end);
    size_t depth = 0;
#ifdef __SSE2__
    /* A bit for each byte that is inside a string: one with an odd number of quotes up to it. */
    unsigned inside = 0;
    for (; end - at >= BLOCK_BYTES && !block_marks_equal(at, '\\'); at += BLOCK_BYTES) {
        inside = block_marks_equal(at, '"') ^ (inside >> (BLOCK_BYTES - 1) & 1);
        inside ^= inside << 1;
        inside ^= inside << 2;
        inside ^= inside << 4;
        inside ^= inside << 8;
        unsigned openers = block_marks_equal(at, '{') | block_marks_equal(at, '[');
        unsigned closers = block_marks_equal(at, '}') | block_marks_equal(at, ']');
        for (unsigned left = (openers | closers) & ~inside; left; left &= left - 1) {
            int first = __builtin_ctz(left);
            depth += (size_t)(openers >> first & 1) * 2 - 1;
            if (!depth)
                return at + first + 1;
        }
    }
    if (inside >> (BLOCK_BYTES - 1) & 1)
        at = string_end(at - 1, end);
#endif
    do {
        if (*at == '"') {
            at = string_end(at, end);
            continue;
        }
        depth += *at == '{' || *at == '[';
        depth -= *at == '}' || *at == ']';
        at++;
    } while (depth);
    return at;
}

struct json_cursor json_enter(struct text container)
{
    if (!is_json_object(container) && !is_json_array(container))
        return (struct json_cursor){ 0 };
    return (struct json_cursor){ .rest = { container.data + 1, container.length - 2 },
                                 .in_object = is_json_object(container) };
}

struct json_cursor json_enter_one_or_many(struct text value)
{
    return is_json_array(value) ? json_enter(value) : (struct json_cursor){ .rest = value };
}

bool json_step(struct json_cursor *cursor)
{
    if (!cursor->rest.length)
        return false;
    const char *at = cursor->rest.data;
    const char *end = text_end(cursor->rest);
    if (cursor->in_object) {
        const char *colon = string_end(at, end);
        cursor->name = json_unquote(text_between(at, colon));
        at = colon + 1;
    }
    const char *after = value_end(at, end);
    cursor->value = text_between(at, after);
    cursor->rest = text_between(after + (after < end), end);
    return true;
}

struct text json_member(struct text object, struct text name)
{
    if (!is_json_object(object))
        return NO_TEXT;
    const char *end = text_end(object) - 1;
    for (const char *at = object.data + 1; at < end;) {
        const char *colon = string_end(at, end);
        const char *after = value_end(colon + 1, end);
        if (text_equal(json_unquote(text_between(at, colon)), name))
            return text_between(colon + 1, after);
        at = after + 1;
    }
    return NO_TEXT;
}

struct text json_rare_member(struct text object, struct text label)
{
    return text_contains(object, label)
               ? json_member(object, (struct text){ label.data + 1, label.length - 3 })
               : NO_TEXT;
}

void json_unescape(struct buffer *out, struct text escaped)
{
    static const char letters[] = "bfnrt";
    static const char meanings[] = "\b\f\n\r\t";
    for (;;) {
        buffer_add(out, text_cut(&escaped, '\\'));
        if (!escaped.data)
            return;
        char c = escaped.data[0];
        const char *letter = strchr(letters, c);
        if (c == 'u') {
            /* Only control characters are written this way. */
            char digits[] = { escaped.data[3], escaped.data[4], '\0' };
            buffer_add_char(out, (char)strtol(digits, NULL, 16));
        } else {
            buffer_add_char(out, (char)(letter ? meanings[letter - letters] : c));
        }
        escaped = text_from(escaped, c == 'u' ? 5 : 1);
    }
}

char *json_string_copy(struct text value)
{
    if (!is_json_string(value))
        return NULL;
    struct buffer content = { 0 };
    json_unescape(&content, json_unquote(value));
    return buffer_take(&content);
}

bool json_read_floats(struct text value, float *out, size_t count)
{
    float read[16];
    size_t found = 0;
    for (struct json_cursor number = json_enter_one_or_many(value); json_step(&number); found++) {
        /* Whatever follows a number in canonical JSON ends it. */
        if (found == count || found == COUNT_OF(read) || text_is_empty(number.value) ||
            !(number.value.data[0] == '-' || ascii_is_digit(number.value.data[0])) ||
            !isfinite(read[found] = strtof(number.value.data, NULL)))
            return false;
    }
    if (found == count)
        memcpy(out, read, count * sizeof *out);
    return found == count;
}

const char *json_type_name(struct text value)
{
    return is_json_null(value) ? "null" : strchr(json_kind_name(value), ' ') + 1;
}

size_t json_count(struct text container)
{
    size_t count = 0;
    for (struct json_cursor part = json_enter(container); json_step(&part);)
        count++;
    return count;
}
