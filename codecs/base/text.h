/* A borrowed run of bytes, not terminated. A zeroed text means "none", which differs from "". */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct text {
    const char *data;
    size_t length;
};

#define TEXT(literal) ((struct text){ "" literal, sizeof(literal) - 1 })
#define NO_TEXT ((struct text){ 0 })

/* For "%.*s" in messages. Cut short, because the text may be a stranger's megabytes. */
#define TEXT_SHOWN(text) (int)((text).length > 300 ? 300 : (text).length), (text).data

static inline struct text text_of(const char *string)
{
    return (struct text){ string, string ? strlen(string) : 0 };
}

static inline struct text text_between(const char *start, const char *end)
{
    return (struct text){ start, (size_t)(end - start) };
}

static inline const char *text_end(struct text text)
{
    return text.data + text.length;
}

static inline struct text text_from(struct text text, size_t offset)
{
    return (struct text){ text.data + offset, text.length - offset };
}

static inline bool text_is_empty(struct text text)
{
    return !text.length || !text.data;
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.length == b.length &&
           (!a.length || !a.data || !b.data || memcmp(a.data, b.data, a.length) == 0);
}

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool ascii_is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static inline bool ascii_is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

/* -1 unless it is a hex digit. */
static inline int ascii_hex_value(char c)
{
    c = ascii_lower(c);
    return ascii_is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

int text_compare(struct text a, struct text b);

/* Shorter first: quicker, where any order will do. */
static inline int text_compare_by_length(struct text a, struct text b)
{
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return a.length ? memcmp(a.data, b.data, a.length) : 0;
}

/* These two ignore ASCII case: for keywords and extensions, not for keys. */
bool text_is(struct text text, const char *keyword);
bool text_ends_in(struct text text, const char *extension);

bool text_starts_with(struct text text, struct text prefix);
bool text_ends_with(struct text text, struct text suffix);
/* Where `part` first starts, or NULL. An empty text has no parts. */
const char *text_find(struct text text, struct text part);
/* Where `c` last stands, or NULL. */
const char *text_find_last(struct text text, char c);
bool text_contains(struct text text, struct text part);
struct text text_trim(struct text text);

/* Takes what stands before the next `separator` off `rest`. After the last piece, rest is none. */
struct text text_cut(struct text *rest, char separator);

/* What follows the last slash. */
struct text text_last_step(struct text path);
/* Up to and with the last slash. */
struct text text_folder(struct text path);

/* The whole text must be a decimal integer that fits. */
bool text_to_integer(struct text text, int64_t *out);

/* Copies the text and a terminator to `room`, and returns what follows them. */
static inline char *text_place(char *room, struct text text)
{
    if (!text_is_empty(text))
        memcpy(room, text.data, text.length);
    room[text.length] = '\0';
    return room + text.length + 1;
}

/* A terminated copy, for the caller to free. */
char *text_copy(struct text text);

/* Fit to be a name: not empty, at most `max_bytes` of UTF-8, and without control characters. */
bool text_is_plain(struct text text, size_t max_bytes);

/* The length of the longest prefix that is well-formed UTF-8. */
size_t text_valid_utf8(struct text text);
