#include "store/history/contents.h"

#include "store/patches/patchwork.h"

const struct source *layer_own_source(const struct layer *layer)
{
    const struct definition *definition = layer->definition;
    return definition->container || definition->source->extras->patched ? NULL : definition->source;
}

bool document_is_own(const struct registry *registry, const struct document *document)
{
    const struct patch_target *target =
        registry->patchwork ? patchwork_find_path(registry, text_of(document->path)) : NULL;
    return !target || target->document != document;
}

static void add_sources(source_list *sources, const struct entry *entry)
{
    for (uint32_t i = 0; i < entry->layer_count; i++) {
        const struct source *source = layer_own_source(&entry->layers[i]);
        if (source)
            list_add(sources, shared_ref(source));
    }
}

void registry_list_edits(const struct registry *registry, struct edits *edits)
{
    for (size_t i = 0; i < registry->rules->by_number.count; i++)
        table_each (const struct entry, entry, &registry->stores[i].entries)
            add_sources(&edits->added, entry);
    table_each (const struct document, document, &registry->documents)
        if (document_is_own(registry, document))
            list_add(&edits->documents_added, shared_ref(document));
    table_each (const struct common_file, file, &registry->files)
        for (size_t i = 0; i < file->providers; i++)
            list_add(&edits->files_added, text_copy(file->item.name));
}
