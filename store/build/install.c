/* The last stage of a build: enters resolved drafts in the registry's numberings, tag sets and
 * reverse lookups, in place of the entries that they replace. */
#include "codecs/base/parallel.h"
#include "store/build/budget.h"
#include "store/build/stages.h"
#include "store/origins.h"
#include "store/problems.h"

enum {
    DRAFTS_PER_BATCH = 1024
};

struct installation {
    struct change_set *changes;
    const draft_list *drafts;
    const struct table *former_numbers;
};

/* Drops the retired layers that nothing held on to, and picks the served one. */
static void close_entry(struct entry *entry)
{
    uint32_t kept = 0;
    const struct layer *footing = NULL;
    for (uint32_t i = 0; i < entry->layer_count; i++) {
        struct layer *layer = &entry->layers[i];
        if (layer->is_retired && layer->state != LAYER_HELD) {
            layer_clear(layer);
            continue;
        }
        if (!layer->definition->container)
            layer_append_problems(layer, &layer->definition->source->extras->problems);
        entry->layers[kept] = *layer;
        layer = &entry->layers[kept++];
        entry_set_footing(entry, layer, footing);
        if (layer->resolved.value || (layer->cause && !(footing && footing->resolved.value)))
            footing = layer;
    }
    entry->layer_count = kept;
    entry_sort_places(entry);
    entry->served = entry_value_below(entry, entry->layers + kept);
    entry->value = entry->served ? resolved_served(&entry->served->resolved) : NO_TEXT;
}

/* `change` is 1 or -1. */
static void count_entry(struct registry *registry, const struct entry *entry, int change)
{
    for (uint32_t i = 0; i < entry->layer_count; i++)
        problems_count(registry, layer_problems(&entry->layers[i]), change);
    budget_count(registry->inherited_bytes, entry, change);
    if (entry->served) {
        registry->stores[entry->id->store].served_count += (size_t)change;
        registry->served_count += (size_t)change;
        registry->stale_count += entry->served->resolved.is_stale ? (size_t)change : 0;
    }
    registry->failed_count += entry_has_failed_layer(entry) ? (size_t)change : 0;
}

static void replace_entry(struct registry *registry, const struct entry *old,
                          const struct entry *entry)
{
    if (old) {
        count_entry(registry, old, -1);
        table_remove(&registry->with_problems, &old->item);
        table_remove(&registry->patched, &old->item);
    }
    count_entry(registry, entry, 1);
    for (uint32_t i = 0; i < entry->layer_count; i++)
        if (entry->layers[i].cause || layer_problems(&entry->layers[i])->count)
            table_put(&registry->with_problems, entry);
    if (entry_has_patches(entry))
        table_put(&registry->patched, entry->id);
    if (!entry->layer_count)
        table_remove(&registry->stores[entry->id->store].entries, &entry->item);
}

static void close_batch(void *context, size_t first, size_t end)
{
    const draft_list *drafts = ((const struct installation *)context)->drafts;
    for (const struct draft *draft = drafts->items + first; draft < drafts->items + end; draft++) {
        drafts_prefetch_entry(drafts, draft);
        close_entry(draft->entry);
    }
}

static void install_tags(void *context)
{
    const struct installation *installation = context;
    tag_drafts(installation->changes->next, installation->drafts);
}

static void install_links(void *context)
{
    const struct installation *installation = context;
    link_drafts(installation->changes->next, installation->drafts);
}

static void install_entries(void *context)
{
    const struct installation *installation = context;
    list_each (draft, installation->drafts) {
        drafts_prefetch_values(installation->drafts, draft, 1);
        replace_entry(installation->changes->next, draft->old, draft->entry);
    }
    index_drafts(installation->changes, installation->drafts, installation->former_numbers);
}

void install_drafts(struct change_set *changes, const draft_list *drafts,
                    const struct table *former_numbers)
{
    struct installation installation = { changes, drafts, former_numbers };
    parallel_for_batches(drafts->count, DRAFTS_PER_BATCH, close_batch, &installation);
    /* Each changes a part of the registry that the others do not read. */
    static parallel_task *const parts[] = { install_links, install_tags, install_entries };
    parallel_run(parts, COUNT_OF(parts), drafts->count, &installation);
}
