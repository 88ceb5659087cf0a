#include "codecs/media/picture/picture.h"

#include "codecs/json/write.h"

static size_t pixel_size(const struct picture *picture)
{
    return picture->is_float ? 4 * sizeof(float) : 4;
}

bool picture_read(struct decoding *decoding, struct picture *picture)
{
    static const struct {
        const char *magic;
        const char *format;
        picture_reader *read;
    } formats[] = {
        { "\x89PNG\r\n\x1a\n", "png", picture_read_png },
        { "\xff\xd8\xff", "jpeg", picture_read_jpeg },
        { "#?", "hdr", picture_read_hdr },
        { "v/1\x01", "exr", picture_read_exr },
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (text_starts_with(decoding->bytes, text_of(formats[i].magic))) {
            picture->format = formats[i].format;
            return formats[i].read(decoding, picture);
        }
    }
    return error_set(decoding->error, "it is not a PNG, JPEG, HDR or EXR image");
}

bool picture_prepare(struct decoding *decoding, struct picture *picture)
{
    uint64_t count = (uint64_t)picture->width * picture->height;
    if (!count)
        return error_set(decoding->error, "the image has no pixels");
    /* Even for a header, so that an image which can never be decoded fails at once. */
    size_t before = decoding->bytes_left;
    if (!decoding_spend(decoding, count, pixel_size(picture)))
        return error_set(decoding->error, "%s, at %u by %u pixels", decoding->error->message,
                         picture->width, picture->height);
    if (decoding->depth == DEPTH_PIXELS)
        picture->pixels = xcalloc(count, pixel_size(picture));
    else
        decoding->bytes_left = before;
    return true;
}

/* None without pixels. */
static struct text picture_pixels(const struct picture *picture)
{
    size_t length = (size_t)picture->width * picture->height * pixel_size(picture);
    return picture->pixels ? (struct text){ picture->pixels, length } : NO_TEXT;
}

struct media_part *picture_add(media_product *product, const char *name,
                               const struct picture *picture, struct buffer *facts)
{
    json_put_string(facts, "format", picture->format);
    json_put_integer(facts, "width", picture->width);
    json_put_integer(facts, "height", picture->height);
    json_put_integer(facts, "channels", picture->channels);
    json_put_string(facts, "layout", picture->is_float ? "rgba32f" : "rgba8");
    return product_add(product, name, MEDIA_TEXTURE, facts, picture_pixels(picture));
}

bool decode_texture(struct decoding *decoding, media_product *product)
{
    struct picture picture = { 0 };
    struct buffer facts = { 0 };
    bool ok = picture_read(decoding, &picture);
    if (ok) {
        buffer_add_char(&facts, '{');
        picture_add(product, "", &picture, &facts);
    }
    free(picture.pixels);
    return ok;
}
