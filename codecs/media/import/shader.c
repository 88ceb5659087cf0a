/* SPIR-V. Its header and the framing of its instructions are checked, but not what they mean. */
#include "codecs/json/write.h"
#include "codecs/media/binary.h"
#include "codecs/media/import/importers.h"

enum {
    MAGIC = 0x07230203,
    HEADER_WORDS = 5,
};

static uint32_t take_word(struct text *rest, bool is_swapped)
{
    uint32_t word = binary_take_u32(rest);
    return is_swapped ? __builtin_bswap32(word) : word;
}

bool decode_shader(struct decoding *decoding, media_product *product)
{
    struct text rest = decoding->bytes;
    uint32_t header[HEADER_WORDS] = { binary_take_u32(&rest) };
    bool is_swapped = __builtin_bswap32(header[0]) == MAGIC;
    if (header[0] != MAGIC && !is_swapped)
        return error_set(decoding->error, "it is not SPIR-V; compile the shader first");
    for (size_t i = 1; i < HEADER_WORDS; i++)
        header[i] = take_word(&rest, is_swapped);
    if (!rest.data || (header[1] & 0xffff00ffU) != 0x00010000 || !header[3] || header[4])
        return error_set(decoding->error, "its SPIR-V header is damaged, or not of version 1");
    while (rest.length) {
        size_t offset = decoding->bytes.length - rest.length;
        uint64_t words = take_word(&rest, is_swapped) >> 16;
        if (!words || !binary_take(&rest, 4 * (words - 1)).data)
            return error_set(decoding->error, "its SPIR-V is damaged or cut short at byte %zu",
                             offset);
    }
    struct buffer facts = { 0 };
    buffer_format(&facts, "{\"format\":\"spirv\",\"version\":\"1.%u\"", header[1] >> 8 & 0xff);
    json_put_integer(&facts, "generator", header[2]);
    json_put_integer(&facts, "bound", header[3]);
    json_put_bool(&facts, "big_endian", is_swapped);
    product_add(product, "", MEDIA_SHADER, &facts, decoding->bytes);
    return true;
}
