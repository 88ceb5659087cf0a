/* Radiance HDR: lines of text, a line with the size, and rows of pixels that share an exponent. */
#include "codecs/media/binary.h"
#include "codecs/media/picture/picture.h"

#include <math.h>

enum {
    RUN_FLAG = 128
};

static bool take_size(struct text *line, const char *axis, uint32_t *out)
{
    int64_t size;
    bool ok = text_is(text_cut(line, ' '), axis) && text_to_integer(text_cut(line, ' '), &size) &&
              size >= 0 && size <= INT32_MAX;
    *out = ok ? (uint32_t)size : 0;
    return ok;
}

static bool read_header(struct text *rest, struct picture *picture, bool *is_bottom_up,
                        struct error *error)
{
    for (struct text line; (line = text_trim(text_cut(rest, '\n'))).length;)
        if (text_starts_with(line, TEXT("FORMAT=")) && !text_is(line, "FORMAT=32-bit_rle_rgbe"))
            return error_set(error, "of the HDR formats, only 32-bit_rle_rgbe is supported");
    struct text line = text_trim(text_cut(rest, '\n'));
    *is_bottom_up = text_starts_with(line, TEXT("+Y"));
    return (take_size(&line, *is_bottom_up ? "+Y" : "-Y", &picture->height) &&
            take_size(&line, "+X", &picture->width)) ||
           error_set(error, "the HDR header does not end in a size such as -Y 512 +X 1024");
}

static bool read_runs(struct text *rest, uint8_t *channel, size_t width)
{
    for (size_t x = 0; x < width;) {
        uint8_t count;
        binary_take_into(rest, &count, 1);
        bool repeats = count > RUN_FLAG;
        count = repeats ? count - RUN_FLAG : count;
        struct text values = binary_take(rest, repeats ? 1 : count);
        if (!values.data || !count || count > width - x)
            return false;
        for (size_t i = 0; i < count; i++)
            channel[4 * x++] = (uint8_t)values.data[repeats ? 0 : i];
    }
    return true;
}

static bool read_row(struct text *rest, uint8_t *row, size_t width)
{
    const char mark[] = { 2, 2, (char)(width >> 8), (char)width };
    if (width < 8 || width > INT16_MAX || !text_starts_with(*rest, (struct text){ mark, 4 })) {
        binary_take_into(rest, row, 4 * width);
        return rest->data != NULL;
    }
    binary_take(rest, sizeof mark);
    for (size_t channel = 0; channel < 4; channel++)
        if (!read_runs(rest, row + channel, width))
            return false;
    return true;
}

static void widen_row(float *out, const uint8_t *row, size_t width)
{
    for (const uint8_t *pixel = row; pixel < row + 4 * width; pixel += 4) {
        float scale = pixel[3] ? ldexpf(1, pixel[3] - 128 - 8) : 0;
        for (size_t channel = 0; channel < 3; channel++)
            *out++ = (float)pixel[channel] * scale;
        *out++ = 1;
    }
}

bool picture_read_hdr(struct decoding *decoding, struct picture *picture)
{
    struct text rest = decoding->bytes;
    bool is_bottom_up = false;
    picture->is_float = true;
    picture->channels = 3;
    bool ok = read_header(&rest, picture, &is_bottom_up, decoding->error) &&
              picture_prepare(decoding, picture);
    if (!ok || !picture->pixels)
        return ok;
    size_t width = picture->width;
    uint8_t *row = xcalloc(width, 4);
    for (size_t y = 0; ok && y < picture->height; y++) {
        ok = read_row(&rest, row, width) ||
             error_set(decoding->error, "the HDR image is damaged or cut short in row %zu", y);
        widen_row((float *)picture->pixels +
                      4 * width * (is_bottom_up ? picture->height - 1 - y : y),
                  row, width);
    }
    free(row);
    return ok;
}
