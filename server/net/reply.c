#include "server/net/reply.h"

enum {
    MAX_HEADER_BYTES = 24
};

struct reply reply_begin(struct buffer *out, int protocol, size_t max_bytes)
{
    return (struct reply){ out, protocol, out->length, max_bytes, false };
}

void reply_end(struct reply *reply)
{
    if (reply->is_too_large)
        reply_error(reply,
                    "ERR limit: the reply is larger than %zu bytes (limits.client_queue_bytes)",
                    reply->max_bytes);
}

bool reply_is_begun(const struct reply *reply)
{
    return reply->out->length > reply->start || reply->is_too_large;
}

void reply_forget(struct reply *reply)
{
    reply->out->length = reply->start;
    reply->is_too_large = false;
}

void reply_error(struct reply *reply, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvformat(format, arguments);
    va_end(arguments);
    reply_forget(reply);
    buffer_add_char(reply->out, '-');
    /* It may quote the request, where a line break would end the reply early. */
    buffer_add_printable(reply->out, text_of(message));
    buffer_add(reply->out, TEXT("\r\n"));
    free(message);
}

void reply_failure(struct reply *reply, const struct error *error)
{
    static const char *const codes[ERROR_KIND_COUNT] = {
        [ERROR_OTHER] = "ERR",          [ERROR_INVALID] = "INVALID",  [ERROR_CONFLICT] = "CONFLICT",
        [ERROR_READ_ONLY] = "READONLY", [ERROR_FORBIDDEN] = "NOPERM", [ERROR_GONE] = "GONE",
        [ERROR_NO_PATH] = "NOPATH",     [ERROR_LOCKED] = "LOCKED",
    };
    reply_error(reply, "%s %s", codes[error->kind], error->message);
}

static bool has_room(struct reply *reply, size_t extra)
{
    if (reply->out->length - reply->start + extra > reply->max_bytes)
        reply->is_too_large = true;
    return !reply->is_too_large;
}

static inline char *place_line_end(char *room)
{
    room[0] = '\r';
    room[1] = '\n';
    return room + 2;
}

/* Needs MAX_HEADER_BYTES of room. Returns what follows the line. */
static inline char *place_header(char *room, char mark, int64_t number)
{
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    *room++ = mark;
    if (number < 0)
        *room++ = '-';
    for (uint64_t more = rest; more >= 10; more /= 10)
        room++;
    char *digit = room;
    do {
        *digit-- = (char)('0' + rest % 10);
    } while (rest /= 10);
    return place_line_end(room + 1);
}

static void add_header(struct reply *reply, char mark, int64_t number)
{
    if (!has_room(reply, 0))
        return;
    char *end = place_header(buffer_reserve(reply->out, MAX_HEADER_BYTES), mark, number);
    reply->out->length = (size_t)(end - reply->out->data);
}

void reply_status(struct reply *reply, const char *status)
{
    buffer_add_char(reply->out, '+');
    buffer_add_string(reply->out, status);
    buffer_add(reply->out, TEXT("\r\n"));
}

void reply_ok(struct reply *reply)
{
    reply_status(reply, "OK");
}

void reply_nil(struct reply *reply)
{
    if (has_room(reply, 0))
        buffer_add(reply->out, reply->protocol >= 3 ? TEXT("_\r\n") : TEXT("$-1\r\n"));
}

void reply_integer(struct reply *reply, int64_t value)
{
    add_header(reply, ':', value);
}

static void add_bulk(struct reply *reply, char mark, struct text text)
{
    if (!text.data) {
        reply_nil(reply);
    } else if (has_room(reply, text.length)) {
        char *room = buffer_reserve(reply->out, MAX_HEADER_BYTES + text.length + 2);
        room = place_header(room, (char)(reply->protocol == PROTOCOL_HTTP ? mark : '$'),
                            (int64_t)text.length);
        memcpy(room, text.data, text.length);
        reply->out->length = (size_t)(place_line_end(room + text.length) - reply->out->data);
    }
}

void reply_text(struct reply *reply, struct text text)
{
    add_bulk(reply, '$', text);
}

void reply_value(struct reply *reply, struct text json)
{
    add_bulk(reply, JSON_MARK, json);
}

void reply_bytes(struct reply *reply, struct text bytes)
{
    add_bulk(reply, BYTES_MARK, bytes);
}

void reply_string(struct reply *reply, const char *string)
{
    reply_text(reply, text_of(string));
}

void reply_pair(struct reply *reply, const char *name, const char *value)
{
    reply_string(reply, name);
    reply_string(reply, value);
}

void reply_json(struct reply *reply, struct buffer *json)
{
    reply_value(reply, buffer_text(json));
    buffer_clear(json);
}

void reply_array(struct reply *reply, size_t count)
{
    add_header(reply, '*', (int64_t)count);
}

void reply_set(struct reply *reply, size_t count)
{
    add_header(reply, reply->protocol >= 3 ? '~' : '*', (int64_t)count);
}

void reply_map(struct reply *reply, size_t count)
{
    if (reply->protocol >= 3)
        add_header(reply, '%', (int64_t)count);
    else
        reply_array(reply, 2 * count);
}

void reply_push(struct reply *reply, size_t count)
{
    add_header(reply, reply->protocol >= 3 ? '>' : '*', (int64_t)count);
}

void request_write(struct buffer *out, const struct text *words, size_t count)
{
    struct reply request = reply_begin(out, 2, SIZE_MAX);
    reply_array(&request, count);
    for (size_t i = 0; i < count; i++)
        reply_text(&request, words[i]);
}
