#include "codecs/base/encoding.h"

struct wide_encoding {
    size_t width;
    bool big_endian;
};

static uint32_t unit_at(struct text bytes, size_t offset, struct wide_encoding encoding)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.width; i++)
        unit = unit << 8 |
               (uint8_t)bytes.data[offset + (encoding.big_endian ? i : encoding.width - 1 - i)];
    return unit;
}

/* Without a mark, our formats start with an ASCII character, whose zero bytes give it away. */
static bool detect_wide(struct text bytes, struct wide_encoding *out)
{
    static const struct wide_encoding encodings[] = {
        { 4, false }, { 4, true }, { 2, false }, { 2, true }
    };
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        *out = encodings[i];
        uint32_t first = bytes.length >= out->width ? unit_at(bytes, 0, *out) : 0;
        if (first == 0xFEFF || (first > 0 && first < 0x80))
            return true;
    }
    return false;
}

static bool convert_wide(struct text bytes, struct wide_encoding encoding, struct buffer *out)
{
    size_t at = 0;
    buffer_reserve(out, bytes.length / encoding.width);
    for (; bytes.length - at >= encoding.width; at += encoding.width) {
        uint32_t c = unit_at(bytes, at, encoding);
        if (encoding.width == 2 && c >> 10 == 0xD800 >> 10 && bytes.length - at >= 4) {
            at += 2;
            uint32_t low = unit_at(bytes, at, encoding);
            if (low >> 10 != 0xDC00 >> 10)
                return false;
            c = 0x10000 + ((c & 0x3FF) << 10 | (low & 0x3FF));
        }
        if (c > 0x10FFFF || (c >= 0xD800 && c <= 0xDFFF))
            return false;
        buffer_add_character(out, (int32_t)c);
    }
    return at == bytes.length;
}

static struct position position_after(struct text text)
{
    struct position position = { 1, 1 };
    for (size_t i = 0; i < text.length; i++) {
        bool is_lone_return =
            text.data[i] == '\r' && (i + 1 == text.length || text.data[i + 1] != '\n');
        if (text.data[i] == '\n' || is_lone_return)
            position = (struct position){ position.line + 1, 1 };
        else
            position.column += (text.data[i] & 0xC0) != 0x80;
    }
    return position;
}

bool encoding_decode(struct text bytes, struct unicode_text *out)
{
    struct wide_encoding wide;
    if (detect_wide(bytes, &wide)) {
        if (!convert_wide(bytes, wide, &out->converted))
            out->complaint = "the file starts as UTF-16 or UTF-32 but is damaged here; save it "
                             "as UTF-8";
        out->text = buffer_text(&out->converted);
    } else {
        out->text = (struct text){ bytes.data, text_valid_utf8(bytes) };
        if (out->text.length < bytes.length)
            out->complaint = "this character is not UTF-8, perhaps Windows-1252; save the file "
                             "as UTF-8";
    }
    while (text_starts_with(out->text, TEXT("\ufeff")))
        out->text = text_from(out->text, TEXT("\ufeff").length);
    if (out->complaint)
        out->fault = position_after(out->text);
    return !out->complaint;
}
