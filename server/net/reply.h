/* Typed replies. RESP2 and RESP3 differ only in here, so a command does not know which it speaks.
 */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"

/* RESP3 with two more kinds of bulk string, which never leaves the daemon: http/translate.h turns
 * it into JSON. */
#define PROTOCOL_HTTP 4
#define JSON_MARK 'j'
#define BYTES_MARK 'b'

struct reply {
    struct buffer *out;
    int protocol;
    size_t start;
    size_t max_bytes;
    bool is_too_large;
};

/* A reply goes after whatever `out` holds already. */
struct reply reply_begin(struct buffer *out, int protocol, size_t max_bytes);
/* Turns a reply that grew too large into an error. */
void reply_end(struct reply *reply);

bool reply_is_begun(const struct reply *reply);
/* Drops all that it has so far. */
void reply_forget(struct reply *reply);

/* Replaces all that the reply has so far. The message starts with its kind, such as ERR. */
void reply_error(struct reply *reply, const char *format, ...) PRINTF_LIKE(2, 3);

void reply_failure(struct reply *reply, const struct error *error);
void reply_status(struct reply *reply, const char *status);
void reply_ok(struct reply *reply);
void reply_nil(struct reply *reply);
void reply_integer(struct reply *reply, int64_t value);
/* None is nil. */
void reply_text(struct reply *reply, struct text text);
/* The same for JSON, and for what is no text. */
void reply_value(struct reply *reply, struct text json);
void reply_bytes(struct reply *reply, struct text bytes);
void reply_string(struct reply *reply, const char *string);
/* Two strings, for a map. */
void reply_pair(struct reply *reply, const char *name, const char *value);
/* Clears the buffer. */
void reply_json(struct reply *reply, struct buffer *json);

/* Each is followed by that many values, or pairs for a map. */
void reply_array(struct reply *reply, size_t count);
void reply_set(struct reply *reply, size_t count);
void reply_map(struct reply *reply, size_t count);
void reply_push(struct reply *reply, size_t count);

/* A request has the shape of a reply that is an array of strings. */
void request_write(struct buffer *out, const struct text *words, size_t count);
