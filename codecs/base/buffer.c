#include "codecs/base/buffer.h"

#include <utf8proc.h>

void buffer_grow(struct buffer *buffer, size_t extra)
{
    size_t needed = buffer->length + extra + 1;
    size_t doubled = buffer->capacity ? buffer->capacity * 2 : 64;
    buffer->capacity = needed > doubled ? needed : doubled;
    buffer->data = xrealloc(buffer->data, buffer->capacity);
}

void buffer_add_integer(struct buffer *buffer, int64_t value)
{
    char digits[24];
    char *end = digits + sizeof digits;
    char *start = end;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        *--start = '-';
    buffer_add(buffer, text_between(start, end));
}

void buffer_add_character(struct buffer *buffer, int32_t code_point)
{
    uint8_t *room = (uint8_t *)buffer_reserve(buffer, 4);
    buffer->length += (size_t)utf8proc_encode_char(code_point, room);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = xvformat(format, arguments);
    va_end(arguments);
    buffer_add_string(buffer, string);
    free(string);
}

void buffer_add_count(struct buffer *buffer, size_t count, const char *noun)
{
    buffer_format(buffer, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static bool is_printable(int32_t c)
{
    bool reorders_or_breaks = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return utf8proc_category(c) != UTF8PROC_CATEGORY_CC && !reorders_or_breaks;
}

void buffer_add_printable(struct buffer *buffer, struct text text)
{
    size_t plain = 0;
    while (plain < text.length && text.data[plain] >= ' ' && text.data[plain] <= '~')
        plain++;
    if (plain) {
        buffer_add(buffer, (struct text){ text.data, plain });
        text = text_from(text, plain);
    }
    while (!text_is_empty(text)) {
        int32_t c;
        utf8proc_ssize_t width =
            utf8proc_iterate((const uint8_t *)text.data, (utf8proc_ssize_t)text.length, &c);
        if (width <= 0 || (width == 1 && !is_printable(c))) {
            buffer_format(buffer, "\\x%02x", (uint8_t)text.data[0]);
            width = 1;
        } else if (!is_printable(c)) {
            buffer_format(buffer, "\\u%04x", (unsigned)c);
        } else {
            buffer_add(buffer, (struct text){ text.data, (size_t)width });
        }
        text = text_from(text, (size_t)width);
    }
}

const char *buffer_string(struct buffer *buffer)
{
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->data;
}

char *buffer_take(struct buffer *buffer)
{
    buffer_string(buffer);
    char *string = buffer->data;
    *buffer = (struct buffer){ 0 };
    return string;
}

void buffer_drop_front(struct buffer *buffer, size_t count)
{
    if (!count)
        return;
    buffer->length -= count;
    memmove(buffer->data, buffer->data + count, buffer->length);
}

void buffer_clear(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){ 0 };
}
