/* Messages between the daemon and a decoding process: a kind, and fields of bytes. Neither end
 * trusts the lengths of the other. */
#pragma once

#include "codecs/media/binary.h"
#include "server/os/child.h"

enum message_kind {
    MESSAGE_TASK,    /* To decode a file. */
    MESSAGE_STAGE,   /* How far that has come. */
    MESSAGE_FETCH,   /* The path of another file that is needed. */
    MESSAGE_BYTES,   /* That file. */
    MESSAGE_PRODUCT, /* The parts. */
    MESSAGE_FAILURE, /* Why there are no bytes, or no parts. */
};

struct wire {
    const struct channel *channel;
    struct buffer out;
    struct buffer in;
    size_t taken; /* Of `in`. */
};

/* Starts a message, whose fields are then added to wire->out. */
void wire_begin(struct wire *wire, enum message_kind kind);
/* Unlike other fields, it may be none. */
void wire_add_optional(struct wire *wire, struct text bytes);
struct text wire_take_optional(struct text *fields);

/* Both return 0, ETIMEDOUT, ECANCELED, or EPIPE for any other failure. The fields are borrowed
 * until the next message is received, or the wire rests. */
int wire_send(struct wire *wire);
int wire_receive(struct wire *wire, size_t max_bytes, enum message_kind *kind, struct text *fields);

/* Frees the buffers. */
void wire_rest(struct wire *wire);
