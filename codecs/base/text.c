#include "codecs/base/text.h"

#include "codecs/base/list.h"
#include "codecs/base/word.h"

#include <utf8proc.h>

/* A part up to this long is compared afresh at each place. */
enum {
    LONGEST_COMPARED_PART = 64
};

int text_compare(struct text a, struct text b)
{
    size_t common = a.length < b.length ? a.length : b.length;
    int order = common ? memcmp(a.data, b.data, common) : 0;
    return order ? order : COMPARE(a.length, b.length);
}

bool text_is(struct text text, const char *keyword)
{
    for (size_t i = 0; i < text.length; i++)
        if (!keyword[i] || ascii_lower(text.data[i]) != ascii_lower(keyword[i]))
            return false;
    return !keyword[text.length];
}

bool text_ends_in(struct text text, const char *extension)
{
    size_t length = strlen(extension);
    return text.length > length && text_is(text_from(text, text.length - length), extension);
}

bool text_starts_with(struct text text, struct text prefix)
{
    return text.length >= prefix.length &&
           text_equal((struct text){ text.data, prefix.length }, prefix);
}

bool text_ends_with(struct text text, struct text suffix)
{
    return text.length >= suffix.length &&
           text_equal(text_from(text, text.length - suffix.length), suffix);
}

/* Knuth, Morris and Pratt's search, which never goes back in the text. */
static const char *find_long(struct text text, struct text part)
{
    /* For each length of the part's start, the longest shorter start that also ends it. */
    size_t *overlaps = xcalloc(part.length + 1, sizeof *overlaps);
    for (size_t i = 1, matched = 0; i < part.length; i++) {
        while (matched && part.data[i] != part.data[matched])
            matched = overlaps[matched];
        overlaps[i + 1] = matched += part.data[i] == part.data[matched];
    }
    size_t at = 0;
    size_t matched = 0;
    for (; at < text.length && matched < part.length; at++) {
        while (matched && text.data[at] != part.data[matched])
            matched = overlaps[matched];
        matched += text.data[at] == part.data[matched];
    }
    free(overlaps);
    return matched == part.length ? text.data + at - matched : NULL;
}

const char *text_find(struct text text, struct text part)
{
    if (text_is_empty(text) || text.length < part.length)
        return NULL;
    if (text_is_empty(part))
        return text.data;
    if (part.length > LONGEST_COMPARED_PART)
        return find_long(text, part);
    /* memchr leaps to one byte of the part. Not to an opening quote, of which JSON is full. */
    size_t anchor = part.length > 1 && part.data[0] == '"';
    size_t last = part.length - 1;
    const char *end = text_end(text) - last;
    for (const char *at = text.data; at < end; at++) {
        const char *found = memchr(at + anchor, part.data[anchor], (size_t)(end - at));
        if (!found)
            break;
        at = found - anchor;
        if (at[last] == part.data[last] && memcmp(at, part.data, last) == 0)
            return at;
    }
    return NULL;
}

const char *text_find_last(struct text text, char c)
{
    for (size_t i = text.length; i--;)
        if (text.data[i] == c)
            return text.data + i;
    return NULL;
}

bool text_contains(struct text text, struct text part)
{
    return text_find(text, part) != NULL;
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

struct text text_trim(struct text text)
{
    while (text.length && is_space(text.data[0]))
        text = text_from(text, 1);
    while (text.length && is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

struct text text_cut(struct text *rest, char separator)
{
    struct text piece = *rest;
    const char *found = piece.length ? memchr(piece.data, separator, piece.length) : NULL;
    *rest = found ? text_between(found + 1, text_end(piece)) : NO_TEXT;
    return found ? text_between(piece.data, found) : piece;
}

struct text text_last_step(struct text path)
{
    const char *slash = text_find_last(path, '/');
    return slash ? text_between(slash + 1, text_end(path)) : path;
}

struct text text_folder(struct text path)
{
    return text_between(path.data, text_last_step(path).data);
}

bool text_to_integer(struct text text, int64_t *out)
{
    bool negative = text.length && text.data[0] == '-';
    if (text.length == (size_t)negative)
        return false;
    /* Summed below zero, where INT64_MIN fits. */
    int64_t value = 0;
    for (size_t i = negative; i < text.length; i++)
        if (!ascii_is_digit(text.data[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_sub_overflow(value, text.data[i] - '0', &value))
            return false;
    if (!negative && value == INT64_MIN)
        return false;
    *out = negative ? value : -value;
    return true;
}

char *text_copy(struct text text)
{
    char *copy = xmalloc(text.length + 1);
    text_place(copy, text);
    return copy;
}

size_t text_valid_utf8(struct text text)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t at = 0;
    while (at < text.length) {
        if (text.length - at >= WORD_BYTES && !word_marks_beyond_ascii(word_at(text.data + at))) {
            at += WORD_BYTES;
            continue;
        }
        int32_t character;
        utf8proc_ssize_t width =
            utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(text.length - at), &character);
        if (width <= 0)
            break;
        at += (size_t)width;
    }
    return at;
}

bool text_is_plain(struct text text, size_t max_bytes)
{
    bool is_plain = text.length && text.length <= max_bytes && text_valid_utf8(text) == text.length;
    for (size_t i = 0; is_plain && i < text.length; i++)
        is_plain = (uint8_t)text.data[i] >= ' ';
    return is_plain;
}
