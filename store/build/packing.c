#include "store/build/packing.h"

#include "codecs/base/parallel.h"
#include "codecs/json/packed.h"

enum {
    SOURCES_PER_BATCH = 512
};

struct packing {
    const source_list *sources;
    const struct registry *registry;
};

static void pack_batch(void *context, size_t first, size_t end)
{
    const struct packing *packing = context;
    struct packer packer = { 0 };
    for (size_t i = first; i < end; i++) {
        const struct source *source = packing->sources->items[i];
        const struct asset_id *id = source->definitions->id;
        const struct layer *layer = entry_layer_for(registry_find(packing->registry, id), source);
        if (layer && layer->state == LAYER_GOOD && layer->definition == source->definitions)
            source_pack((struct source *)source, &packer, layer->resolved.value);
    }
    packer_clear(&packer);
}

void pack_sources(source_list *sources, const struct registry *registry)
{
    parallel_for_batches(sources->count, SOURCES_PER_BATCH, pack_batch,
                         &(struct packing){ sources, registry });
    shared_list_clear(sources);
}
