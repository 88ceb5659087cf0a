#include "server/load/request.h"

#include "codecs/base/heap.h"

/* With a place `to`, also moves the text's bytes there. */
static size_t keep_text(struct text *text, char *to, size_t offset)
{
    if (to && text->data)
        text->data = memcpy(to + offset, text->data, text->length);
    return offset + text->length;
}

static size_t keep_texts(struct load_request *request, char *to)
{
    struct text *texts[] = {
        &request->pack,       &request->address,  &request->path,       &request->json,
        &request->store,      &request->settings, &request->generation, &request->expected_version,
        &request->token_name, &request->which,    &request->new_key
    };
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        length = keep_text(texts[i], to, length);
    list_each (asset, &request->assets)
        length = keep_text(&asset->json, to, keep_text(&asset->address, to, length));
    return length;
}

struct load_request *load_request_copy(const struct load_request *request, size_t *size)
{
    struct load_request borrowed = *request;
    size_t count = request->assets.count;
    *size = sizeof borrowed + count * sizeof(struct asset_text) + keep_texts(&borrowed, NULL);
    struct load_request *copy = xmalloc(*size);
    *copy = borrowed;
    copy->assets.items = (struct asset_text *)(copy + 1);
    for (size_t i = 0; i < count; i++)
        copy->assets.items[i] = request->assets.items[i];
    keep_texts(copy, (char *)(copy->assets.items + count));
    return copy;
}
