#include "codecs/media/product.h"

const char *const media_type_names[MEDIA_TYPE_COUNT] = {
    "raw",    "model", "mesh",   "material", "texture", "audio",
    "shader", "scene", "custom", "batch",    "alloc",
};

const char *const media_stage_names[STAGE_COUNT] = {
    "read", "parse", "extract", "materials", "mesh-data",
};

static void part_clear(void *object)
{
    struct media_part *part = object;
    shared_unref(part->facts);
    shared_unref(part->data);
    shared_unref(part->encoded);
}

struct media_part *media_part_new(struct text name, enum media_type type, const struct blob *facts,
                                  const struct blob *data)
{
    struct media_part *part = item_new(sizeof *part, name, part_clear);
    part->type = type;
    part->facts = facts;
    part->data = data;
    return part;
}

size_t media_part_bytes(const struct media_part *part)
{
    return part ? part->facts->length + blob_text(part->data).length +
                      blob_text(part->encoded).length
                : 0;
}

struct media_part *product_add(media_product *product, const char *name, enum media_type type,
                               struct buffer *facts, struct text data)
{
    buffer_add_char(facts, '}');
    struct media_part *part = media_part_new(text_of(name), type, blob_new(buffer_text(facts)),
                                             data.data ? blob_new(data) : NULL);
    buffer_clear(facts);
    list_add(product, part);
    if (!*name) {
        memmove(product->items + 1, product->items, (product->count - 1) * sizeof part);
        product->items[0] = part;
    }
    return part;
}

bool decoding_spend(struct decoding *decoding, uint64_t count, uint64_t size)
{
    uint64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > decoding->bytes_left)
        return error_set(decoding->error, "limit: it decodes to more than media.decoded_bytes");
    decoding->bytes_left -= bytes;
    return true;
}

bool decoding_lacks_library(struct decoding *decoding)
{
    return error_set(decoding->error, "this assetd was built without the media libraries");
}
