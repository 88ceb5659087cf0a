#include "codecs/media/hlasset.h"

#include "codecs/media/binary.h"

#include <stdio.h>

#define MAGIC TEXT("HLASSET\0")

enum {
    MAX_PAIRS = 4096
};

void guid_write(char out[GUID_TEXT_BYTES], struct guid guid)
{
    snprintf(out, GUID_TEXT_BYTES, "%08x-%04x-%04x-%04x-%012llx", (unsigned)(guid.high >> 32),
             (uint16_t)(guid.high >> 16), (uint16_t)guid.high, (uint16_t)(guid.low >> 48),
             (unsigned long long)(guid.low & 0xffffffffffffU));
}

bool guid_parse(struct text text, struct guid *out)
{
    size_t digits = 0;
    *out = (struct guid){ 0 };
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == '-' || c == '{' || c == '}')
            continue;
        if (ascii_hex_value(c) < 0)
            return false;
        uint64_t *half = digits++ < 16 ? &out->high : &out->low;
        *half = *half << 4 | (uint64_t)ascii_hex_value(c);
    }
    return digits == 32;
}

bool hlasset_has_magic(struct text bytes)
{
    return text_starts_with(bytes, MAGIC);
}

bool hlasset_read_guid(struct text bytes, struct guid *out)
{
    bool has_magic = text_equal(binary_take(&bytes, MAGIC.length), MAGIC);
    binary_take_into(&bytes, out, sizeof *out);
    return has_magic && bytes.data;
}

bool hlasset_parse(struct text bytes, struct hlasset *out, struct error *error)
{
    *out = (struct hlasset){ 0 };
    if (!hlasset_read_guid(bytes, &out->guid))
        return error_set(error, "it is not a .hlasset");
    struct text rest = text_from(bytes, HLASSET_GUID_END);
    out->type = binary_take_u32(&rest);
    out->version = binary_take_u32(&rest);
    uint32_t count = binary_take_u32(&rest);
    if (count > MAX_PAIRS)
        return error_set(error, "limit: the .hlasset has more than %d pairs of metadata",
                         MAX_PAIRS);
    for (; count && rest.data; count--) {
        struct text key = binary_take_sized(&rest);
        list_add(&out->pairs, (struct hlasset_pair){ key, binary_take_sized(&rest) });
    }
    if (!rest.data)
        return error_set(error, "the .hlasset is cut short in its header");
    out->payload = binary_take_sized(&rest);
    return rest.data || error_set(error, "the .hlasset is cut short in its payload");
}

void hlasset_write(struct buffer *out, const struct hlasset *asset)
{
    buffer_add(out, MAGIC);
    binary_add(out, &asset->guid, sizeof asset->guid);
    binary_add_u32(out, asset->type);
    binary_add_u32(out, asset->version);
    binary_add_u32(out, asset->pairs.count);
    list_each (pair, &asset->pairs) {
        binary_add_sized(out, pair->key);
        binary_add_sized(out, pair->value);
    }
    binary_add_sized(out, asset->payload);
}

void hlasset_clear(struct hlasset *asset)
{
    list_clear(&asset->pairs);
}

static struct hlasset_pair *find_pair(const struct hlasset *asset, struct text key)
{
    list_each (pair, &asset->pairs)
        if (text_equal(pair->key, key))
            return pair;
    return NULL;
}

struct text hlasset_get(const struct hlasset *asset, const char *key)
{
    const struct hlasset_pair *pair = find_pair(asset, text_of(key));
    return pair ? pair->value : NO_TEXT;
}

void hlasset_set(struct hlasset *asset, struct text key, struct text value)
{
    struct hlasset_pair *pair = find_pair(asset, key);
    if (pair)
        pair->value = value;
    else
        list_add(&asset->pairs, (struct hlasset_pair){ key, value });
}
