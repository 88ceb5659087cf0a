/* Keeps the registry's reverse lookups in step with a build: who inherits from a key, and who
 * refers to a key or file. */
#include "store/build/stages.h"
#include "store/sets.h"

static void set_link(struct table *sets, const struct asset_id *target, const struct entry *entry,
                     bool exists)
{
    if (exists)
        sets_add(sets, &target->item, entry->id);
    else
        sets_remove(sets, &target->item, &entry->item);
}

static struct table *users_of(struct registry *registry, const struct asset_id *id)
{
    return id->store == NO_STORE ? &registry->file_users : &registry->referrers;
}

static void prefetch_users(struct registry *registry, const struct layer *layer)
{
    struct table_search searches[PREFETCH_AHEAD];
    size_t count = 0;
    list_each (id, layer_mentions(layer))
        if (count < COUNT_OF(searches))
            searches[count++] =
                (struct table_search){ users_of(registry, *id)->root, (*id)->item.hash };
    sets_prefetch(searches, count);
}

static void set_links(struct registry *registry, const struct entry *entry, bool exist)
{
    for (uint32_t i = 0; entry && i < entry->layer_count; i++) {
        const struct layer *layer = &entry->layers[i];
        prefetch_users(registry, layer);
        const struct asset_id *parent = definition_parent_id(layer->definition);
        if (parent)
            set_link(&registry->children, parent, entry, exist);
        shared_unref(parent);
        list_each (id, layer_mentions(layer))
            set_link(users_of(registry, *id), *id, entry, exist);
    }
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
    list_each (draft, drafts) {
        if (entries_agree(draft->old, draft->entry, layers_link_alike))
            continue;
        set_links(next, draft->old, false);
        set_links(next, draft->entry, true);
    }
}
