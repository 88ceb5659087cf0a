/* A shortcut for the usual file: one object of strict JSON in UTF-8, with nothing to warn of. It
 * takes one pass and builds no tree. Whatever else it meets, it gives up and explains nothing. */
#include "codecs/base/table.h"
#include "codecs/base/word.h"
#include "codecs/json/block.h"
#include "codecs/json/parse.h"
#include "codecs/json/stages.h"

#include <utf8proc.h>

enum {
    /* Of all the objects that are open, and of one. Each name may be compared with the others of
     * its object, so any more go to a table. */
    MAX_NAMES = 512,
    FEW_NAMES = 128,
    MAX_DEPTH = 128,
    /* A decimal with so few digits is the shortest form of its double. */
    EXACT_DIGITS = 15,
    SHORT_TOKEN_BYTES = 32,
};

struct member_name {
    uint32_t digest;
    struct text token;
};

struct reader {
    const char *end;
    uint32_t line;
    /* A column counts from here, which moves on with each UTF-8 continuation byte. */
    const char *column_base;
    struct position last;
    struct buffer json;
    struct buffer layout;
    size_t name_count;
    struct member_name *names;
};

/* Each function takes the place to read at, and returns the next, or NULL to give up. */
static const char *read_value(struct reader *reader, const char *at, size_t depth_left);

/* The spaces at the start of a line, without a branch for each. It may leave the last few. */
static inline size_t count_indent(const char *start, const char *end)
{
    const char *at = start;
    for (; end - at >= WORD_BYTES; at += WORD_BYTES) {
        uint64_t others = word_at(at) ^ WORD_OF(' ');
        if (others)
            return (size_t)(at - start) + word_first_mark(others);
    }
    return (size_t)(at - start);
}

/* Most tokens are short, and a fixed number of bytes is copied without a call. */
static inline void copy_token(struct reader *reader, struct text token)
{
    if (token.length > SHORT_TOKEN_BYTES || reader->end - token.data < SHORT_TOKEN_BYTES) {
        buffer_add(&reader->json, token);
        return;
    }
    memcpy(buffer_reserve(&reader->json, SHORT_TOKEN_BYTES), token.data, SHORT_TOKEN_BYTES);
    reader->json.length += token.length;
}

/* Also gives up at the end of the text. */
static inline const char *skip_blanks(struct reader *reader, const char *at)
{
    for (; at < reader->end; at++) {
        if ((uint8_t)*at > ' ')
            return at;
        if (*at == ' ' || *at == '\t')
            continue;
        if (*at == '\n') {
            reader->line++;
            reader->column_base = at + 1;
            at += count_indent(at + 1, reader->end);
        } else if (*at != '\r' || reader->end - at < 2 || at[1] != '\n') {
            return at;
        }
    }
    return NULL;
}

static inline void note_position(struct reader *reader, const char *at)
{
    json_layout_add(&reader->layout, &reader->last,
                    (struct position){ reader->line, (uint32_t)(at - reader->column_base) + 1 });
}

/* jansson has the last word on a token that may have another spelling. */
static inline const char *write_token(struct reader *reader, struct text token, bool is_canonical)
{
    if (is_canonical)
        copy_token(reader, token);
    else if (json_canonicalize(token, false, &reader->json, NULL) != JSON_PARSED)
        return NULL;
    return text_end(token);
}

/* To the next quote, backslash, control character or byte beyond ASCII. */
static inline const char *skip_ordinary(const char *at, const char *end)
{
#ifdef __SSE2__
    for (; end - at >= BLOCK_BYTES; at += BLOCK_BYTES) {
        unsigned marks =
            block_marks_equal(at, '"') | block_marks_equal(at, '\\') | block_marks_unprintable(at);
        if (marks)
            return at + __builtin_ctz(marks);
    }
#endif
    for (; end - at >= WORD_BYTES; at += WORD_BYTES) {
        uint64_t word = word_at(at);
        uint64_t marks = word_marks_equal(word, '"') | word_marks_equal(word, '\\') |
                         word_marks_below(word, ' ') | word_marks_beyond_ascii(word);
        if (marks)
            return at + word_first_mark(marks);
    }
    while (at < end && *at != '"' && *at != '\\' && (uint8_t)*at >= ' ' && (uint8_t)*at < 0x80)
        at++;
    return at;
}

static inline const char *skip_string(struct reader *reader, const char *at, bool *is_canonical)
{
    *is_canonical = true;
    for (at++; (at = skip_ordinary(at, reader->end)) < reader->end;) {
        if (*at == '"')
            return at + 1;
        if ((uint8_t)*at < ' ' || reader->end - at < 2)
            break;
        if (*at == '\\') {
            *is_canonical = *is_canonical && ascii_is_one_of(at[1], "\"\\bfnrt");
            at += 2;
            continue;
        }
        int32_t character;
        utf8proc_ssize_t width =
            utf8proc_iterate((const uint8_t *)at, reader->end - at, &character);
        if (width <= 0)
            break;
        at += width;
        reader->column_base += width - 1;
    }
    return NULL;
}

static inline const char *skip_digits(const char *at, const char *end)
{
    while (at < end && ascii_is_digit(*at))
        at++;
    return at;
}

static bool is_shortest(struct text whole, struct text fraction, bool is_negative)
{
    bool is_below_one = whole.data[0] == '0';
    if ((is_below_one && whole.length > 1) || whole.length + fraction.length > EXACT_DIGITS)
        return false;
    if (!fraction.data)
        return !is_below_one || !is_negative;
    return fraction.length == 1 || (fraction.length && fraction.data[fraction.length - 1] != '0' &&
                                    !(is_below_one && text_starts_with(fraction, TEXT("0000"))));
}

static const char *read_number(struct reader *reader, const char *start)
{
    const char *end = reader->end;
    const char *first = start + (*start == '-');
    const char *at = skip_digits(first, end);
    struct text whole = text_between(first, at);
    struct text fraction = NO_TEXT;
    if (!whole.length)
        return NULL;
    if (at < end && *at == '.') {
        fraction = text_between(at + 1, skip_digits(at + 1, end));
        at = text_end(fraction);
    }
    bool has_exponent = end - at > 1 && ascii_lower(*at) == 'e';
    if (has_exponent)
        at = skip_digits(at + 1 + (at[1] == '-' || at[1] == '+'), end);
    return write_token(reader, text_between(start, at),
                       !has_exponent && is_shortest(whole, fraction, first != start));
}

static const char *read_keyword(struct reader *reader, const char *at, struct text keyword)
{
    if (!text_starts_with(text_between(at, reader->end), keyword))
        return NULL;
    buffer_add(&reader->json, keyword);
    return at + keyword.length;
}

/* An object that is open. `seen` has a bit for each name, which spares most comparing. */
struct object {
    size_t first_name;
    uint64_t seen;
    struct table more_names;
};

static inline bool is_new_name(struct reader *reader, struct object *object, struct text token)
{
    uint32_t digest = ((uint32_t)token.length << 16 | (uint32_t)(uint8_t)token.data[1] << 8 |
                       (uint8_t)token.data[token.length - 2]) *
                      0x9e3779b1U;
    uint64_t bit = (uint64_t)1 << (digest >> 26);
    for (size_t i = object->first_name; (object->seen & bit) && i < reader->name_count; i++)
        if (reader->names[i].digest == digest && text_equal(reader->names[i].token, token))
            return false;
    if (reader->name_count == MAX_NAMES || reader->name_count - object->first_name == FEW_NAMES) {
        size_t known = object->more_names.count;
        table_add_name(&object->more_names, token);
        return object->more_names.count > known;
    }
    object->seen |= bit;
    reader->names[reader->name_count++] = (struct member_name){ digest, token };
    return true;
}

/* Goes on to the start of the member's value. */
static inline const char *read_name(struct reader *reader, const char *at, struct object *object)
{
    bool is_canonical;
    note_position(reader, at);
    const char *after = *at == '"' ? skip_string(reader, at, &is_canonical) : NULL;
    if (!after || !is_canonical || !is_new_name(reader, object, text_between(at, after)))
        return NULL;
    copy_token(reader, text_between(at, after));
    buffer_add_char(&reader->json, ':');
    at = skip_blanks(reader, after);
    return at && *at == ':' ? skip_blanks(reader, at + 1) : NULL;
}

static const char *read_container(struct reader *reader, const char *at, size_t depth_left)
{
    char closer = *at == '{' ? '}' : ']';
    struct object object = { .first_name = reader->name_count };
    buffer_add_char(&reader->json, *at);
    at = depth_left ? skip_blanks(reader, at + 1) : NULL;
    for (bool has_more = at && *at != closer; has_more;) {
        if ((closer == '}' && !(at = read_name(reader, at, &object))) ||
            !(at = read_value(reader, at, depth_left - 1)) || !(at = skip_blanks(reader, at)))
            break;
        if ((has_more = *at == ',')) {
            buffer_add_char(&reader->json, ',');
            if (!(at = skip_blanks(reader, at + 1)))
                break;
        }
    }
    if (object.more_names.count)
        table_clear(&object.more_names);
    reader->name_count = object.first_name;
    buffer_add_char(&reader->json, closer);
    return at && *at == closer ? at + 1 : NULL;
}

static const char *read_value(struct reader *reader, const char *at, size_t depth_left)
{
    bool is_canonical;
    const char *after;
    note_position(reader, at);
    switch (*at) {
    case '{':
    case '[':
        return read_container(reader, at, depth_left);
    case '"':
        after = skip_string(reader, at, &is_canonical);
        return after ? write_token(reader, text_between(at, after), is_canonical) : NULL;
    case 't':
        return read_keyword(reader, at, TEXT("true"));
    case 'f':
        return read_keyword(reader, at, TEXT("false"));
    case 'n':
        return read_keyword(reader, at, TEXT("null"));
    default:
        return read_number(reader, at);
    }
}

bool json_read_plain(struct text bytes, size_t max_depth, struct json_document *out)
{
    if (!bytes.length)
        return false;
    struct member_name names[MAX_NAMES];
    struct reader reader = { text_end(bytes), 1, bytes.data, .names = names };
    buffer_reserve(&reader.json, bytes.length);
    buffer_reserve(&reader.layout, bytes.length / 8);
    const char *at = skip_blanks(&reader, bytes.data);
    at = at && *at == '{' ? read_value(&reader, at, max_depth < MAX_DEPTH ? max_depth : MAX_DEPTH)
                          : NULL;
    bool is_plain = at && !skip_blanks(&reader, at);
    if (is_plain)
        *out = json_document_new(buffer_text(&reader.json), buffer_text(&reader.layout));
    buffer_clear(&reader.json);
    buffer_clear(&reader.layout);
    return is_plain;
}
