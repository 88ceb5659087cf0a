/* Keeps the registry's reverse lookups in step with a build: who inherits from a key, and who
 * refers to a key or file. */
#include "store/build/stages.h"
#include "store/set_batch.h"

struct linker {
    struct registry *registry;
    struct set_batch batch;
    LIST(const struct asset_id *) made; /* Ids that the batch needs, and nothing else has. */
};

static void set_link(struct linker *linker, struct table *sets, const struct asset_id *target,
                     const struct entry *entry, bool exists)
{
    if (exists)
        set_batch_add(&linker->batch, sets, &target->item, &entry->id->item);
    else
        sets_remove(sets, &target->item, &entry->item);
}

static void link_to_parent(struct linker *linker, const struct entry *entry,
                           const struct definition *definition, bool exists)
{
    struct table *children = &linker->registry->children;
    const struct asset_id *parent = definition_parent_id(definition);
    if (!parent || (exists && set_batch_add_to_known(&linker->batch, children, &parent->item,
                                                     &entry->id->item))) {
        shared_unref(parent);
        return;
    }
    set_link(linker, children, parent, entry, exists);
    list_add(&linker->made, parent);
}

static struct table *users_of(struct registry *registry, const struct asset_id *id)
{
    return id->store == NO_STORE ? &registry->file_users : &registry->referrers;
}

static void set_links(struct linker *linker, const struct entry *entry, bool exist)
{
    struct registry *registry = linker->registry;
    for (uint32_t i = 0; entry && i < entry->layer_count; i++) {
        link_to_parent(linker, entry, entry->layers[i].definition, exist);
        list_each (id, layer_mentions(&entry->layers[i]))
            set_link(linker, users_of(registry, *id), *id, entry, exist);
    }
}

static void prefetch_targets(const struct linker *linker, const draft_list *drafts,
                             const struct draft *draft)
{
    const struct layer *far = drafts_layer_ahead(drafts, draft, PREFETCH_AHEAD);
    const struct layer *near = drafts_layer_ahead(drafts, draft, PREFETCH_AHEAD / 2);
    const struct layer *next = drafts_layer_ahead(drafts, draft, 1);
    drafts_prefetch_entry(drafts, draft);
    if (!far || !near || !next)
        return;
    prefetch_bytes(far->mentions, 1);
    prefetch_bytes(far->definition, 2 * CACHE_LINE_BYTES);
    list_each (id, layer_mentions(near))
        prefetch_bytes(*id, sizeof **id);
    list_each (id, layer_mentions(next))
        set_batch_prefetch(&linker->batch, users_of(linker->registry, *id), &(*id)->item);
}

static bool layers_link_alike(const struct layer *a, const struct layer *b)
{
    if (a->definition->parent_kind != b->definition->parent_kind ||
        !text_equal(text_of(a->definition->parent_key), text_of(b->definition->parent_key)) ||
        layer_mentions(a)->count != layer_mentions(b)->count)
        return false;
    for (size_t i = 0; i < layer_mentions(a)->count; i++)
        if (!asset_id_equal(layer_mentions(a)->items[i], layer_mentions(b)->items[i]))
            return false;
    return true;
}

void link_drafts(struct registry *next, const draft_list *drafts)
{
    struct linker linker = { .registry = next };
    list_each (draft, drafts) {
        prefetch_targets(&linker, drafts, draft);
        if (entries_agree(draft->old, draft->entry, layers_link_alike))
            continue;
        set_links(&linker, draft->old, false);
        set_links(&linker, draft->entry, true);
    }
    set_batch_apply(&linker.batch);
    shared_list_clear(&linker.made);
}
