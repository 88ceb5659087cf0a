#include "codecs/json/minify.h"

#include "codecs/json/layout.h"

#include <utf8proc.h>

struct reader {
    const char *at;
    const char *end;
    uint32_t line;
    /* The column is at - column_base, which moves on with each UTF-8 continuation byte. */
    const char *column_base;
    struct minified *out;
};

static struct position here(const struct reader *reader)
{
    return (struct position){ reader->line, (uint32_t)(reader->at - reader->column_base) + 1 };
}

static void note_first(struct position *first, struct position position)
{
    if (!first->line)
        *first = position;
}

static bool sees(const struct reader *reader, char first, char second)
{
    return reader->end - reader->at >= 2 && reader->at[0] == first && reader->at[1] == second;
}

static void advance(struct reader *reader)
{
    bool ends_line = *reader->at == '\n' || (*reader->at == '\r' && !sees(reader, '\r', '\n'));
    reader->column_base += (*reader->at & 0xC0) == 0x80;
    reader->at++;
    if (ends_line) {
        reader->line++;
        reader->column_base = reader->at;
    }
}

/* The width of the white space character here, or 0. As in the game, a no-break space is not one.
 */
static size_t space_width(const struct reader *reader)
{
    uint8_t first = (uint8_t)*reader->at;
    if (first < 0x80)
        return first == ' ' || (first >= '\t' && first <= '\r');
    int32_t c;
    utf8proc_ssize_t width =
        utf8proc_iterate((const uint8_t *)reader->at, reader->end - reader->at, &c);
    if (width <= 0 || c == 0xA0 || c == 0x2007 || c == 0x202F)
        return 0;
    utf8proc_category_t category = utf8proc_category(c);
    return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP ? (size_t)width : 0;
}

/* An unclosed block comment is not skipped, so that the parser stumbles where it starts. */
static bool skip_comment(struct reader *reader)
{
    const char *after = reader->at + 1;
    if (sees(reader, '/', '/')) {
        while (after < reader->end && *after != '\n' && *after != '\r')
            after++;
    } else if (sees(reader, '/', '*')) {
        after = text_find(text_between(after + 1, reader->end), TEXT("*/"));
        if (!after)
            return false;
        after += 2;
    } else {
        return false;
    }
    note_first(&reader->out->comment, here(reader));
    while (reader->at < after)
        advance(reader);
    return true;
}

/* Returns whether a token follows. */
static bool skip_blanks(struct reader *reader)
{
    while (reader->at < reader->end) {
        if (*reader->at == ' ') {
            reader->at++;
            continue;
        }
        size_t width = space_width(reader);
        if (!width && !skip_comment(reader))
            return true;
        while (width--)
            advance(reader);
    }
    return false;
}

/* An unclosed string ends with its line, or the file. */
static void skip_string(struct reader *reader)
{
    reader->at++;
    for (bool escaped = false; reader->at < reader->end;) {
        char c = *reader->at++;
        reader->column_base += (c & 0xC0) == 0x80;
        if ((c == '"' && !escaped) || c == '\n' || c == '\r')
            return;
        escaped = c == '\\' && !escaped;
    }
}

static bool is_punctuation(char c)
{
    return c == ',' || c == ':' || c == '{' || c == '}' || c == '[' || c == ']';
}

static void skip_word(struct reader *reader)
{
    do
        advance(reader);
    while (reader->at < reader->end && !is_punctuation(*reader->at) && *reader->at != '"' &&
           *reader->at != '/' && !space_width(reader));
}

static struct text take_digits(struct text *rest)
{
    struct text digits = { rest->data, 0 };
    while (digits.length < rest->length && ascii_is_digit(rest->data[digits.length]))
        digits.length++;
    *rest = text_from(*rest, digits.length);
    return digits;
}

static bool write_number(struct minified *out, struct json_token token)
{
    char sign = token.text.data[0];
    struct text rest = text_from(token.text, sign == '+' || sign == '-');
    struct text whole = take_digits(&rest);
    if (!whole.length)
        return false;
    while (whole.length > 1 && whole.data[0] == '0')
        whole = text_from(whole, 1);
    size_t start = out->json.length;
    if (sign == '-')
        buffer_add_char(&out->json, '-');
    buffer_add(&out->json, whole);

    int64_t fits;
    if (!rest.length && !text_to_integer(text_from(buffer_text(&out->json), start), &fits)) {
        note_first(&out->huge_integer, token.position);
        buffer_add(&out->json, TEXT(".0"));
    } else if (rest.length && rest.data[0] == '.' &&
               (rest.length == 1 || !ascii_is_digit(rest.data[1]))) {
        buffer_add(&out->json, TEXT(".0"));
        rest = text_from(rest, 1);
    }
    buffer_add(&out->json, rest);
    return true;
}

/* Returns false for a word that is no JSON value. */
static bool write_word(struct minified *out, struct json_token token)
{
    static const char *const keywords[] = { "true", "false", "null" };
    char before = (char)(out->json.length ? out->json.data[out->json.length - 1] : ',');
    /* Or `1 2` would become 12. */
    if (!is_punctuation(before))
        buffer_add_char(&out->json, ' ');
    if (write_number(out, token))
        return !memchr(token.text.data, '\0', token.text.length);
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (text_is(token.text, keywords[i])) {
            buffer_add_string(&out->json, keywords[i]);
            return true;
        }
    }
    return false;
}

static void drop_trailing_comma(struct minified *out)
{
    struct text json = buffer_text(&out->json);
    if (json.length < 2 || json.data[json.length - 1] != ',')
        return;
    char before = json.data[json.length - 2];
    if (is_punctuation(before) && before != '}' && before != ']')
        return;
    note_first(&out->trailing_comma, out->before_last.position);
    out->json.length--;
}

/* Returns false when the token is certain to stop the parser. */
static bool copy_token(struct reader *reader)
{
    struct minified *out = reader->out;
    const char *start = reader->at;
    out->before_last = out->last;
    out->last.position = here(reader);
    if (*start == '"')
        skip_string(reader);
    else if (is_punctuation(*start))
        reader->at++;
    else
        skip_word(reader);
    out->last.text = text_between(start, reader->at);

    if (*start == '}' || *start == ']')
        drop_trailing_comma(out);
    out->last_offset = out->json.length;
    if (*start == '"' || is_punctuation(*start)) {
        buffer_add(&out->json, out->last.text);
    } else if (!write_word(out, out->last)) {
        buffer_add_char(&out->json, '?');
        return false;
    }
    return true;
}

void json_minify(struct text text, size_t max_depth, size_t max_length, struct minified *out)
{
    struct reader reader = { text.data, text_end(text), 1, text.data, out };
    struct position last = { 0 };
    size_t depth = 0;
    buffer_reserve(&out->json, text.length);
    while (out->json.length < max_length && skip_blanks(&reader)) {
        if (out->json.length && !depth) {
            out->trailing_text = here(&reader);
            break;
        }
        char first = *reader.at;
        if (json_layout_covers(first))
            json_layout_add(&out->layout, &last, here(&reader));
        if ((first == '{' || first == '[') && ++depth > max_depth) {
            out->too_deep = here(&reader);
            break;
        }
        depth -= depth && (first == '}' || first == ']');
        if (!copy_token(&reader))
            break;
    }
}

void minified_clear(struct minified *minified)
{
    buffer_clear(&minified->json);
    buffer_clear(&minified->layout);
}
