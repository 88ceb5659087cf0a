#include "codecs/media/picture/picture.h"

#include "codecs/json/write.h"
#include "codecs/media/binary.h"

static size_t pixel_size(const struct picture *picture)
{
    return picture->is_float ? 4 * sizeof(float) : 4;
}

struct picture_format {
    const char *name;
    const char *magic;
    size_t offset;
    picture_reader *read; /* NULL for one that is known only to be named. */
};

static const struct picture_format *find_format(struct text bytes)
{
    static const struct picture_format formats[] = {
        { "png", "\x89PNG\r\n\x1a\n", .read = picture_read_png },
        { "jpeg", "\xff\xd8", .read = picture_read_jpeg },
        { "hdr", "#?", .read = picture_read_hdr },
        { "exr", "v/1\x01", .read = picture_read_exr },
        { "WebP", "WEBP", .offset = 8 },
        { "AVIF", "ftypavi", .offset = 4 },
        { "KTX", "\xabKTX" },
        { "DDS", "DDS " },
        { "GIF", "GIF8" },
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (binary_has(bytes, formats[i].offset, formats[i].magic))
            return &formats[i];
    return NULL;
}

bool picture_is_supported(struct text bytes)
{
    const struct picture_format *format = find_format(bytes);
    return format && format->read;
}

bool picture_read(struct decoding *decoding, struct picture *picture)
{
    const struct picture_format *format = find_format(decoding->bytes);
    if (!format || !format->read)
        return error_set(decoding->error, "it is %s%snot a PNG, JPEG, HDR or EXR image",
                         format ? format->name : "", format ? ", " : "");
    picture->format = format->name;
    return format->read(decoding, picture);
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
