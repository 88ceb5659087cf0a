/* Parts of a daemon's JSON, written for people. The JSON comes from a socket and quotes packs, so
 * any member may be missing, and no control character gets through. */
#pragma once

#include "codecs/json/scan.h"

static inline struct text member(struct text object, const char *name)
{
    return json_member(object, text_of(name));
}

static inline bool is_set(struct text object, const char *name)
{
    return json_text_is(member(object, name), 't');
}

static inline bool member_is(struct text object, const char *name, const char *string)
{
    struct text value = member(object, name);
    return is_json_string(value) && text_equal(json_unquote(value), text_of(string));
}

/* 0 if it is missing or null. */
static inline int64_t number_of(struct text object, const char *name)
{
    int64_t number;
    return text_to_integer(member(object, name), &number) ? number : 0;
}

/* A string without its quotes, and anything else as JSON. */
void write_plain(struct buffer *out, struct text value);
/* A long value starts a little before where it first differs from the other. */
void write_value_against(struct buffer *out, struct text value, struct text other);
/* Each %name in the form is that member as plain text, and each =name the same as JSON. */
void write_form(struct buffer *out, const char *form, struct text object);
/* Such as "1 change" and "2 changes". */
void write_count(struct buffer *out, int64_t count, const char *noun);

/* These write whole lines. */
void write_changed_fields(struct buffer *out, struct text change);
void write_problem(struct buffer *out, struct text problem);
void write_each(struct buffer *out, const char *label, struct text strings);
