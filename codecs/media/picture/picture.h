/* An image as RGBA, top row first: bytes, or floats for the formats of high range. */
#pragma once

#include "codecs/media/product.h"

struct picture {
    const char *format;
    uint32_t width;
    uint32_t height;
    uint32_t channels; /* In the file. */
    bool is_float;
    char *pixels; /* NULL if only the header was read. For the caller to free. */
};

/* Whether it starts like a format that picture_read takes. */
bool picture_is_supported(struct text bytes);

/* By its first bytes, not its extension. Pixels are read only at DEPTH_PIXELS. */
bool picture_read(struct decoding *decoding, struct picture *picture);

/* For a reader that has filled in the rest. Checks the size, and makes room if pixels are wanted.
 */
bool picture_prepare(struct decoding *decoding, struct picture *picture);

/* `facts` is an open object, which this closes and clears. */
struct media_part *picture_add(media_product *product, const char *name,
                               const struct picture *picture, struct buffer *facts);

media_decoder decode_texture;

typedef bool picture_reader(struct decoding *decoding, struct picture *picture);

picture_reader picture_read_png, picture_read_jpeg, picture_read_hdr, picture_read_exr;
