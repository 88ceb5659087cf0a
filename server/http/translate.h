/* Replies in PROTOCOL_HTTP, as JSON. They are the daemon's own, so they are not checked. */
#pragma once

#include "codecs/base/buffer.h"

struct reply_item {
    char mark;
    struct text text; /* Of anything but a container. */
    size_t count;     /* Of a container. */
};

/* Takes one item off the replies. What a container holds comes next. */
struct reply_item translate_take(struct text *replies);
/* Writes the item, and takes and writes what it holds. */
void translate_write(struct buffer *json, struct reply_item item, struct text *replies);
/* From "KIND message". */
void translate_error(struct buffer *json, struct text error);
