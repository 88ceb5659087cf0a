/* What the first bytes of a .png or an .ogg say. It is the content of such a document. */
#pragma once

#include "codecs/base/shared.h"
#include "codecs/base/text.h"

enum header_state {
    HEADER_GOOD,
    HEADER_EMPTY,
    HEADER_POINTER, /* Git LFS keeps the real file elsewhere. */
    HEADER_OTHER_FORMAT,
    HEADER_DAMAGED,
};

struct media_header {
    struct shared shared;
    enum header_state state;
    const char *format; /* For another one, such as "a JPEG image". */
    /* Zero unless it is good, and of their kind. */
    uint32_t width;
    uint32_t height;
    uint32_t channels;
};

/* The result is shared. */
struct media_header *image_header_read(struct text bytes);
struct media_header *sound_header_read(struct text bytes);
