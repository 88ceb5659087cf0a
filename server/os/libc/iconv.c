/* Debian has no iconv for Windows. Windows' own conversion knows neither UTF-32 nor big-endian
 * text, and does not say where a fault is. */
#include <iconv.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_BITS = 10,
    SURROGATE_MASK = 0x3FF,
    FIRST_PAIRED = 0x10000,
};

struct form {
    const char *name;
    size_t width;
    bool is_big_endian;
};

struct converter {
    const struct form *from;
    const struct form *to;
};

static const struct form *find_form(const char *name)
{
    static const struct form forms[] = {
        { .name = "UTF-8", .width = 1 },
        { .name = "UTF-16LE", .width = 2 },
        { .name = "UTF-16BE", .width = 2, .is_big_endian = true },
        { .name = "UTF-32LE", .width = 4 },
        { .name = "UTF-32BE", .width = 4, .is_big_endian = true },
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        if (strcmp(forms[i].name, name) == 0)
            return &forms[i];
    return NULL;
}

iconv_t iconv_open(const char *to, const char *from)
{
    struct converter wanted = { .from = find_form(from), .to = find_form(to) };
    struct converter *converter = wanted.from && wanted.to ? malloc(sizeof *converter) : NULL;
    if (!converter)
        return (iconv_t)-1; // NOLINT(performance-no-int-to-ptr): POSIX says so.
    *converter = wanted;
    return converter;
}

int iconv_close(iconv_t converter)
{
    free(converter);
    return 0;
}

static size_t shift_of(const struct form *form, size_t byte)
{
    return 8 * (form->is_big_endian ? form->width - 1 - byte : byte);
}

static uint32_t read_unit(const struct form *form, const uint8_t *bytes)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < form->width; i++)
        unit |= (uint32_t)bytes[i] << shift_of(form, i);
    return unit;
}

static size_t write_unit(const struct form *form, uint32_t unit, uint8_t *bytes)
{
    for (size_t i = 0; i < form->width; i++)
        bytes[i] = (uint8_t)(unit >> shift_of(form, i));
    return form->width;
}

/* Returns how many bytes it has taken, or 0 at a fault. */
static size_t decode(const struct form *form, const uint8_t *bytes, size_t length, int32_t *out)
{
    if (form->width == 1) {
        utf8proc_ssize_t count = utf8proc_iterate(bytes, (utf8proc_ssize_t)length, out);
        return count > 0 ? (size_t)count : 0;
    }
    if (length < form->width)
        return 0;
    uint32_t first = read_unit(form, bytes);
    uint32_t second = form->width == 2 && length >= 4 ? read_unit(form, bytes + 2) : 0;
    if (first - HIGH_SURROGATE <= SURROGATE_MASK && second - LOW_SURROGATE <= SURROGATE_MASK) {
        *out = (int32_t)(FIRST_PAIRED + ((first - HIGH_SURROGATE) << SURROGATE_BITS) + second -
                         LOW_SURROGATE);
        return 4;
    }
    *out = (int32_t)first;
    return utf8proc_codepoint_valid(*out) ? form->width : 0;
}

static size_t encode(const struct form *form, int32_t character, uint8_t bytes[4])
{
    if (form->width == 1)
        return (size_t)utf8proc_encode_char(character, bytes);
    if (form->width == 4 || character < FIRST_PAIRED)
        return write_unit(form, (uint32_t)character, bytes);
    uint32_t rest = (uint32_t)character - FIRST_PAIRED;
    write_unit(form, HIGH_SURROGATE + (rest >> SURROGATE_BITS), bytes);
    return 2 + write_unit(form, LOW_SURROGATE + (rest & SURROGATE_MASK), bytes + 2);
}

size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left)
{
    while (*in_left) {
        int32_t character;
        uint8_t bytes[4];
        size_t taken = decode(converter->from, (const uint8_t *)*in, *in_left, &character);
        size_t made = taken ? encode(converter->to, character, bytes) : 0;
        if (!taken || made > *out_left) {
            errno = taken ? E2BIG : EILSEQ;
            return (size_t)-1;
        }
        memcpy(*out, bytes, made);
        *in += taken;
        *in_left -= taken;
        *out += made;
        *out_left -= made;
    }
    return 0;
}
