/* Growable bytes. A zeroed buffer is empty. */
#pragma once

#include "codecs/base/heap.h"
#include "codecs/base/text.h"

struct buffer {
    char *data;
    size_t length;
    size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);

/* Makes room for `extra` bytes and a terminator, and returns where they start. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (!buffer->data || buffer->capacity - buffer->length <= extra)
        buffer_grow(buffer, extra);
    return buffer->data + buffer->length;
}

static inline void buffer_add(struct buffer *buffer, struct text text)
{
    if (!text.length || !text.data)
        return;
    memcpy(buffer_reserve(buffer, text.length), text.data, text.length);
    buffer->length += text.length;
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    *buffer_reserve(buffer, 1) = c;
    buffer->length++;
}

static inline void buffer_add_string(struct buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){ buffer->data ? buffer->data : "", buffer->length };
}

void buffer_add_integer(struct buffer *buffer, int64_t value);
void buffer_add_character(struct buffer *buffer, int32_t code_point);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
/* "1 file", "2 files". */
void buffer_add_count(struct buffer *buffer, size_t count, const char *noun);

/* For logs and terminals: control characters and malformed bytes become visible escapes. */
void buffer_add_printable(struct buffer *buffer, struct text text);

/* Terminated, and borrowed until the buffer changes. */
const char *buffer_string(struct buffer *buffer);
/* Terminated, for the caller to free. The buffer is left empty. */
char *buffer_take(struct buffer *buffer);
void buffer_drop_front(struct buffer *buffer, size_t count);
void buffer_clear(struct buffer *buffer);
