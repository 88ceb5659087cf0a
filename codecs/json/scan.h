/* Reads canonical JSON in place. Canonical JSON is what json_decode and the writers produce: valid,
 * without white space, with one spelling for each string and number. So two values are equal when
 * their bytes are, and a part of a value can be served as it stands.
 *
 *     json_member(TEXT("{\"A\":[1,2]}"), TEXT("A"))     // [1,2]
 *
 * Member names go in and out without their quotes, but still escaped. */
#pragma once

#include "codecs/base/buffer.h"

static inline bool json_text_is(struct text value, char first)
{
    return value.data && value.length && value.data[0] == first;
}

static inline bool is_json_object(struct text value)
{
    return json_text_is(value, '{');
}

static inline bool is_json_array(struct text value)
{
    return json_text_is(value, '[');
}

static inline bool is_json_container(struct text value)
{
    return is_json_object(value) || is_json_array(value);
}

static inline bool is_json_string(struct text value)
{
    return json_text_is(value, '"');
}

static inline bool is_json_boolean(struct text value)
{
    return json_text_is(value, 't') || json_text_is(value, 'f');
}

static inline bool is_json_null(struct text value)
{
    return json_text_is(value, 'n');
}

/* "an object", "a number" and so on. */
const char *json_kind_name(struct text value);

/* As JSON Schema has it: "object", "boolean" and so on. */
const char *json_type_name(struct text value);

/* Steps through the members of an object or the elements of an array. */
struct json_cursor {
    struct text name; /* None in an array. */
    struct text value;
    struct text rest;
    bool in_object;
};

/* Any other value, or none, has nothing to step through. */
struct json_cursor json_enter(struct text container);
/* The elements of an array, or else the value itself. */
struct json_cursor json_enter_one_or_many(struct text value);
bool json_step(struct json_cursor *cursor);

/* Of members or elements. */
size_t json_count(struct text container);
/* None if `object` is no object or lacks the member. */
struct text json_member(struct text object, struct text name);

/* The same for a member that is often absent, given with its quotes and colon. */
struct text json_rare_member(struct text object, struct text label);

/* The end of the string, number, word or punctuation mark that starts at `at`. */
const char *json_token_end(const char *at, const char *end);

/* What stands between a string's quotes. */
static inline struct text json_unquote(struct text string)
{
    return (struct text){ string.data + 1, string.length - 2 };
}

/* A member's name as it stands in its object, with its quotes. */
static inline struct text json_quoted_name(struct text name)
{
    return (struct text){ name.data - 1, name.length + 2 };
}

void json_unescape(struct buffer *out, struct text escaped);

/* False, with `out` as it was, unless the value is an array of just `count` numbers that floats can
 * hold. One number needs no array. */
bool json_read_floats(struct text value, float *out, size_t count);

/* The content of a string value for the caller to free, or NULL for any other value. */
char *json_string_copy(struct text value);
