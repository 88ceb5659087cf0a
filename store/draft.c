#include "store/draft.h"

#include "store/sets.h"

struct drafter {
    struct drafts *drafts;
    const struct registry *live;
    struct registry *next;
    source_list retired; /* Sorted, to be searched. */
};

static void draft_clear(void *object)
{
    struct draft *draft = object;
    list_clear(&draft->added);
    shared_unref(draft->entry);
    shared_unref(draft->id);
}

static struct draft *touch(struct drafter *drafter, const struct asset_id *id)
{
    struct draft *draft = table_find_like(&drafter->drafts->by_id, &id->item);
    if (draft)
        return draft;
    draft = item_new_like(sizeof *draft, &id->item, draft_clear);
    draft->id = shared_ref(id);
    draft->old = registry_find(drafter->live, id);
    list_add(&drafter->drafts->list, draft);
    return table_adopt(&drafter->drafts->by_id, draft);
}

static void touch_dependents(struct drafter *drafter, const struct table *sets,
                             const struct item *target)
{
    table_each (const struct asset_id, id, sets_members(sets, target))
        touch(drafter, id);
}

static void touch_children(struct drafter *drafter, const struct definition *definition)
{
    for (uint32_t i = 0; definition && i < definition->child_count; i++)
        touch(drafter, definition->children[i].id);
}

static void touch_source(struct drafter *drafter, const struct source *source, bool is_new)
{
    for (uint32_t i = 0; i < source->definition_count; i++) {
        struct draft *draft = touch(drafter, source->definitions[i].id);
        if (is_new)
            list_add(&draft->added, &source->definitions[i]);
    }
}

static void count_file(struct drafter *drafter, struct text path, int change)
{
    struct table *files = &drafter->next->files;
    struct common_file *file = item_new(sizeof *file, path, NULL);
    const struct common_file *old = table_find_like(files, &file->item);
    file->providers = old ? old->providers + (size_t)change : change > 0;
    if (!old || !file->providers)
        touch_dependents(drafter, &drafter->live->file_users, &file->item);
    if (file->providers)
        table_put(files, file);
    else
        table_remove(files, &file->item);
    shared_unref(file);
}

/* Packs coming and going move no layer. Only two that stay and trade places do. */
static bool packs_were_reordered(const struct pack_order *before, const struct pack_order *after)
{
    size_t last_rank = 0;
    list_each (pack, &before->packs) {
        const struct pack_info *now = pack_order_find(after, (*pack)->item.key);
        if (now && now->rank < last_rank)
            return true;
        last_rank = now ? now->rank : last_rank;
    }
    return false;
}

static void touch_layered(struct drafter *drafter, uint32_t least_layers)
{
    list_each (type, &drafter->live->rules->by_number)
        table_each (const struct entry, entry, &drafter->live->stores[(*type)->number].entries)
            if (entry->layer_count >= least_layers)
                touch(drafter, entry->id);
}

static int compare_pointers(const void *a, const void *b)
{
    return COMPARE((uintptr_t) * (void *const *)a, (uintptr_t) * (void *const *)b);
}

static bool is_retired(const struct drafter *drafter, const struct source *source)
{
    const source_list *retired = &drafter->retired;
    return retired->count && bsearch(&source, retired->items, retired->count,
                                     sizeof *retired->items, compare_pointers);
}

/* Within a pack, the last one that turns out to exist wins. */
static int compare_layers(const void *a, const void *b)
{
    const struct layer *left = a;
    const struct layer *right = b;
    const struct definition *x = left->definition;
    const struct definition *y = right->definition;
    int order = COMPARE(layer_is_patch(left), layer_is_patch(right));
    if (!order)
        order = COMPARE(x->source->priority, y->source->priority);
    if (!order)
        order = COMPARE(left->rank, right->rank);
    if (!order)
        order = COMPARE(right->is_retired, left->is_retired);
    if (!order)
        order = COMPARE(!x->container, !y->container);
    if (!order)
        order = text_compare(text_of(x->source->file), text_of(y->source->file));
    if (!order && x->source != y->source)
        order = item_compare(&x->source->definitions[0].id, &y->source->definitions[0].id);
    return order ? order : COMPARE(x - x->source->definitions, y - y->source->definitions);
}

static void add_layer(const struct drafter *drafter, struct draft *draft,
                      const struct definition *definition, const struct layer *retired)
{
    struct text pack_name = blob_text(definition->source->pack);
    const struct pack_info *pack = pack_order_find(drafter->next->packs, pack_name);
    if (drafter->next->stores[draft->id->store].type->is_withdrawn)
        return;
    /* A former inline asset is kept in case its container fails and holds on to it. */
    if (retired && !(definition->container && retired->resolved.value && pack))
        return;
    struct layer *layer = &draft->entry->layers[draft->entry->layer_count++];
    layer->definition = definition_ref(definition);
    layer->rank = pack ? (uint32_t)pack->rank : 0;
    layer->is_retired = retired != NULL;
    const struct layer *before = entry_layer_for(draft->old, definition->source);
    if (before)
        layer->resolved = resolved_share(&before->resolved);
}

static void open_entry(struct drafter *drafter, struct draft *draft)
{
    uint32_t old_count = draft->old ? draft->old->layer_count : 0;
    struct entry *entry = draft->entry = entry_new(draft->id, old_count + draft->added.count);
    entry->layer_count = 0;
    for (uint32_t i = 0; i < old_count; i++) {
        const struct layer *old = &draft->old->layers[i];
        bool has_gone = old->is_retired || is_retired(drafter, old->definition->source);
        add_layer(drafter, draft, old->definition, has_gone ? old : NULL);
        touch_children(drafter, old->definition);
        touch_children(drafter, old->resolved.definition);
    }
    list_each (definition, &draft->added)
        add_layer(drafter, draft, *definition, NULL);
    qsort(entry->layers, entry->layer_count, sizeof *entry->layers, compare_layers);
    for (uint32_t i = 0; i < entry->layer_count; i++)
        if (layer_is_patch(&entry->layers[i]))
            entry->layers[i].rank = FIRST_PATCH_RANK + i;
    table_put(&drafter->next->stores[draft->id->store].entries, entry);

    touch_dependents(drafter, &drafter->live->heirs, &draft->item);
    if (entry_is_defined(draft->old) != entry_is_defined(entry))
        touch_dependents(drafter, &drafter->live->referrers, &draft->item);
}

void drafts_open(struct drafts *drafts, const struct registry *live, const struct edits *edits,
                 struct registry *next)
{
    struct drafter drafter = { drafts, live, next, { 0 } };
    list_each (source, &edits->retired) {
        list_add(&drafter.retired, *source);
        touch_source(&drafter, *source, false);
    }
    list_sort(&drafter.retired, compare_pointers);
    list_each (source, &edits->added)
        if (!is_retired(&drafter, *source))
            touch_source(&drafter, *source, true);
    /* Additions first, so that a file which only moves between packs touches nothing. */
    list_each (path, &edits->files_added)
        count_file(&drafter, text_of(*path), 1);
    list_each (path, &edits->files_removed)
        count_file(&drafter, text_of(*path), -1);
    if (live->has_new_rules || packs_were_reordered(live->packs, next->packs))
        touch_layered(&drafter, live->has_new_rules ? 1 : 2);

    /* What a patch requires may have come or gone. */
    if (!pack_orders_equal(live->packs, next->packs))
        table_each (const struct asset_id, id, &live->patched)
            touch(&drafter, id);

    /* Opening an entry touches what depends on it, so the list grows while it is walked. */
    for (size_t i = 0; i < drafts->list.count; i++)
        open_entry(&drafter, drafts->list.items[i]);
    list_clear(&drafter.retired);
}

void drafts_clear(struct drafts *drafts)
{
    table_clear(&drafts->by_id);
    list_clear(&drafts->list);
}
