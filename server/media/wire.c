#include "server/media/wire.h"

#include <errno.h>

/* The length of the fields, then the kind. */
enum {
    HEADER_BYTES = 8
};

void wire_begin(struct wire *wire, enum message_kind kind)
{
    wire->out.length = 0;
    binary_add_u32(&wire->out, 0);
    binary_add_u32(&wire->out, kind);
}

void wire_add_optional(struct wire *wire, struct text bytes)
{
    binary_add_u32(&wire->out, bytes.data != NULL);
    binary_add_sized(&wire->out, bytes);
}

struct text wire_take_optional(struct text *fields)
{
    bool is_given = binary_take_u32(fields);
    struct text bytes = binary_take_sized(fields);
    return is_given ? bytes : NO_TEXT;
}

int wire_send(struct wire *wire)
{
    if (wire->out.length - HEADER_BYTES > UINT32_MAX)
        return EPIPE;
    memcpy(wire->out.data, &(uint32_t){ (uint32_t)(wire->out.length - HEADER_BYTES) },
           sizeof(uint32_t));
    return channel_send(wire->channel, buffer_text(&wire->out));
}

int wire_receive(struct wire *wire, size_t max_bytes, enum message_kind *kind, struct text *fields)
{
    buffer_drop_front(&wire->in, wire->taken);
    wire->taken = 0;
    int failure = channel_receive(wire->channel, &wire->in, HEADER_BYTES);
    struct text header = buffer_text(&wire->in);
    size_t length = binary_take_u32(&header);
    *kind = binary_take_u32(&header);
    if (failure || (failure = length > max_bytes ? EPIPE
                                                 : channel_receive(wire->channel, &wire->in,
                                                                   HEADER_BYTES + length)))
        return failure;
    *fields = (struct text){ wire->in.data + HEADER_BYTES, length };
    wire->taken = HEADER_BYTES + length;
    return 0;
}

void wire_rest(struct wire *wire)
{
    buffer_clear(&wire->out);
    buffer_clear(&wire->in);
    wire->taken = 0;
}
