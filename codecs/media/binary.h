/* Little-endian numbers in a run of bytes. */
#pragma once

#include "codecs/base/buffer.h"

/* Buffers are served as they lie in memory. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "media need a little-endian host");

/* Once a read has gone past the end, `rest` is none and all reads give zeros, so one check after
 * the last will do. */
static inline struct text binary_take(struct text *rest, uint64_t length)
{
    if (!rest->data || length > rest->length)
        return *rest = NO_TEXT;
    struct text taken = { rest->data, length };
    *rest = text_from(*rest, length);
    return taken;
}

static inline struct text binary_take_up_to(struct text *rest, size_t length)
{
    return binary_take(rest, length < rest->length ? length : rest->length);
}

static inline bool binary_has(struct text bytes, size_t offset, const char *magic)
{
    return offset < bytes.length && text_starts_with(text_from(bytes, offset), text_of(magic));
}

static inline void binary_take_into(struct text *rest, void *out, size_t length)
{
    struct text taken = binary_take(rest, length);
    if (taken.data)
        memcpy(out, taken.data, length);
    else
        memset(out, 0, length);
}

static inline uint32_t binary_take_u32(struct text *rest)
{
    uint32_t value;
    binary_take_into(rest, &value, sizeof value);
    return value;
}

static inline uint64_t binary_take_u64(struct text *rest)
{
    uint64_t value;
    binary_take_into(rest, &value, sizeof value);
    return value;
}

/* A length, and that many bytes. */
static inline struct text binary_take_sized(struct text *rest)
{
    return binary_take(rest, binary_take_u32(rest));
}

static inline void binary_add(struct buffer *out, const void *bytes, size_t length)
{
    buffer_add(out, (struct text){ bytes, length });
}

static inline void binary_add_u32(struct buffer *out, size_t value)
{
    binary_add(out, &(uint32_t){ (uint32_t)value }, sizeof(uint32_t));
}

static inline void binary_add_sized(struct buffer *out, struct text text)
{
    binary_add_u32(out, text.length);
    buffer_add(out, text);
}
