/* Radiance HDR: lines of text, a line with the size, and rows of pixels that share an exponent. */
#include "codecs/media/binary.h"
#include "codecs/media/picture/picture.h"

#include <math.h>

enum {
    RUN_FLAG = 128
};

/* "-Y 512 +X 1024" is 512 rows from the top, each of 1024 pixels from the left. The axes may come
 * in either order, so what the file calls a row can be a column of the picture. */
struct axis {
    char name;
    bool is_reversed;
    uint32_t size;
};

struct axes {
    struct axis outer;
    struct axis inner;
};

static struct text take_word(struct text *line)
{
    *line = text_trim(*line);
    return text_cut(line, ' ');
}

static bool take_axis(struct text *line, struct axis *axis)
{
    struct text word = take_word(line);
    bool is_x = text_is(word, "+X") || text_is(word, "-X");
    bool is_y = text_is(word, "+Y") || text_is(word, "-Y");
    int64_t size;
    if (!(is_x || is_y) || !text_to_integer(take_word(line), &size) || size < 0 || size > INT32_MAX)
        return false;
    *axis = (struct axis){ .name = is_x ? 'X' : 'Y',
                           .is_reversed = word.data[0] == (is_x ? '-' : '+'),
                           .size = (uint32_t)size };
    return true;
}

static bool read_header(struct text *rest, struct axes *axes, struct error *error)
{
    for (struct text line; (line = text_trim(text_cut(rest, '\n'))).length;)
        if (text_is(text_cut(&line, '='), "FORMAT") && line.data &&
            !text_is(text_trim(line), "32-bit_rle_rgbe"))
            return error_set(error, "the HDR is %.*s, but only 32-bit_rle_rgbe is supported",
                             TEXT_SHOWN(text_trim(line)));
    struct text line = text_cut(rest, '\n');
    return (take_axis(&line, &axes->outer) && take_axis(&line, &axes->inner) &&
            axes->outer.name != axes->inner.name) ||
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

/* Whole pixels. One of 1, 1, 1 is no colour, but repeats the pixel before it, and several of them
 * are the bytes of a longer count. */
static bool read_pixels(struct text *rest, uint8_t *row, size_t width)
{
    unsigned shift = 0;
    for (size_t x = 0; x < width;) {
        struct text pixel = binary_take(rest, 4);
        if (!pixel.data)
            return false;
        if (!binary_has(pixel, 0, "\1\1\1")) {
            memcpy(row + 4 * x++, pixel.data, 4);
            shift = 0;
            continue;
        }
        size_t count = (size_t)(uint8_t)pixel.data[3] << shift;
        if (!x || count > width - x || shift > 24)
            return false;
        for (; count; count--, x++)
            memcpy(row + 4 * x, row + 4 * (x - 1), 4);
        shift += 8;
    }
    return true;
}

/* A row that starts with 2, 2 and its width has runs of each channel in turn. */
static bool read_row(struct text *rest, uint8_t *row, size_t width)
{
    const uint8_t *mark = (const uint8_t *)rest->data;
    if (width < 8 || width > INT16_MAX || rest->length < 4 || !binary_has(*rest, 0, "\2\2") ||
        mark[2] > INT8_MAX)
        return read_pixels(rest, row, width);
    binary_take(rest, 4);
    bool ok = (size_t)(mark[2] << 8 | mark[3]) == width;
    for (size_t channel = 0; ok && channel < 4; channel++)
        ok = read_runs(rest, row + channel, width);
    return ok;
}

/* In pixels of the picture. */
static size_t offset_along(const struct axis *axis, size_t step, const struct picture *picture)
{
    return (axis->is_reversed ? axis->size - 1 - step : step) *
           (axis->name == 'Y' ? picture->width : 1);
}

static void place_row(struct picture *picture, const struct axes *axes, size_t number,
                      const uint8_t *pixel)
{
    float *first = (float *)picture->pixels + 4 * offset_along(&axes->outer, number, picture);
    for (size_t step = 0; step < axes->inner.size; step++, pixel += 4) {
        float *out = first + 4 * offset_along(&axes->inner, step, picture);
        float scale = pixel[3] ? ldexpf(1, pixel[3] - 128 - 8) : 0;
        for (size_t channel = 0; channel < 3; channel++)
            out[channel] = (float)pixel[channel] * scale;
        out[3] = 1;
    }
}

bool picture_read_hdr(struct decoding *decoding, struct picture *picture)
{
    struct text rest = decoding->bytes;
    struct axes axes = { 0 };
    if (!read_header(&rest, &axes, decoding->error))
        return false;
    bool is_turned = axes.outer.name == 'X';
    picture->width = is_turned ? axes.outer.size : axes.inner.size;
    picture->height = is_turned ? axes.inner.size : axes.outer.size;
    picture->is_float = true;
    picture->channels = 3;
    bool ok = picture_prepare(decoding, picture);
    if (!ok || !picture->pixels)
        return ok;
    uint8_t *row = xcalloc(axes.inner.size, 4);
    for (size_t number = 0; ok && number < axes.outer.size; number++) {
        ok = read_row(&rest, row, axes.inner.size) ||
             error_set(decoding->error, "the HDR image is damaged or cut short in row %zu", number);
        place_row(picture, &axes, number, row);
    }
    free(row);
    return ok;
}
