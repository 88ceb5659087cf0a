/* Writes canonical JSON. Commas are implied: each call looks at what was written last.
 *
 *     buffer_add_char(out, '{');
 *     json_put_string(out, "key", "Stone");
 *     json_put_integer(out, "index", 2);
 *     buffer_add_char(out, '}');               // {"key":"Stone","index":2}
 */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/list.h"

/* Starts a member, or an element when `name` is NULL. The value comes next. */
void json_put(struct buffer *out, const char *name);
/* The same for a name that is already escaped, as json_step gives it. */
void json_put_escaped(struct buffer *out, struct text name);
/* Starts an object or an array. */
void json_open(struct buffer *out, const char *name, char bracket);

/* A NULL string is written as null. */
void json_put_string(struct buffer *out, const char *name, const char *string);
void json_put_strings(struct buffer *out, const char *name, const string_list *strings);
void json_put_integer(struct buffer *out, const char *name, int64_t value);
/* Zero is written as null. */
void json_put_positive(struct buffer *out, const char *name, uint64_t value);
/* These write null for what is not finite. Floats get the fewest digits that read back alike. */
void json_put_double(struct buffer *out, const char *name, double value);
void json_put_float(struct buffer *out, const char *name, float value);
void json_put_floats(struct buffer *out, const char *name, const float *values, size_t count);
void json_put_bool(struct buffer *out, const char *name, bool value);
/* No text is written as null. */
void json_put_json(struct buffer *out, const char *name, struct text json);

/* Malformed UTF-8 becomes U+FFFD. */
void json_escape(struct buffer *out, struct text text);
void json_write_string(struct buffer *out, struct text text);

/* The shortest digits that read back as the same finite double, never shaped like an integer. */
void json_write_double(struct buffer *out, double value);

struct json_style {
    struct text indent;
    struct text newline;
    struct text space;
};

/* Lays canonical JSON out for reading. Stops and returns false once `out` exceeds `max_length`. */
bool json_write_styled(struct buffer *out, struct text json, const struct json_style *style,
                       size_t max_length);
/* As a file that people edit: indented by two spaces, and ending in a newline. */
void json_write_indented(struct buffer *out, struct text json);
