#include "store/build/draft.h"

#include "store/patches/patchwork.h"
#include "store/sets.h"

struct addition {
    const struct definition *definition;
    uint32_t previous;
};

/* A place in a flat hash table, which at a cold start is several times quicker than a trie. */
struct slot {
    uint32_t hash;
    uint32_t number; /* Of a draft, from 1. */
};

struct drafter {
    draft_list *drafts;
    const struct registry *live;
    struct registry *next;
    source_list retired; /* Sorted, to be searched. */
    LIST(struct addition) additions;
    struct slot *slots;
    size_t slot_count; /* A power of two. */
};

/* That of the id's draft, or else an empty one. A NULL id has no draft. */
static struct slot *find_slot(const struct drafter *drafter, uint32_t hash,
                              const struct asset_id *id)
{
    for (size_t at = hash;; at++) {
        struct slot *slot = &drafter->slots[at & (drafter->slot_count - 1)];
        if (!slot->number || (id && slot->hash == hash &&
                              asset_id_equal(drafter->drafts->items[slot->number - 1].id, id)))
            return slot;
    }
}

static void grow_slots(struct drafter *drafter)
{
    struct slot *old = drafter->slots;
    size_t old_count = drafter->slot_count;
    drafter->slot_count = old_count ? old_count * 2 : 16;
    drafter->slots = xcalloc(drafter->slot_count, sizeof *old);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].number)
            *find_slot(drafter, old[i].hash, NULL) = old[i];
    free(old);
}

/* Borrowed until the next call. */
static struct draft *touch(struct drafter *drafter, const struct asset_id *id)
{
    draft_list *drafts = drafter->drafts;
    if (drafts->count >= drafter->slot_count / 2)
        grow_slots(drafter);
    struct slot *slot = find_slot(drafter, (uint32_t)id->item.hash, id);
    if (!slot->number) {
        list_add(drafts, (struct draft){ id, registry_find(drafter->live, id) });
        *slot = (struct slot){ (uint32_t)id->item.hash, (uint32_t)drafts->count };
    }
    return &drafts->items[slot->number - 1];
}

static void touch_dependents(struct drafter *drafter, const struct table *sets,
                             const struct item *target)
{
    sorted_set_each (const struct asset_id, id, sets_members(sets, target))
        touch(drafter, id);
}

static void touch_children(struct drafter *drafter, const struct definition *definition)
{
    if (!definition || definition->source->patches_text)
        return;
    for (uint32_t i = 0; i < definition->child_count; i++)
        touch(drafter, definition->children[i].id);
}

static void touch_source(struct drafter *drafter, const struct source *source, bool is_new)
{
    for (uint32_t i = 0; i < (source->patches_text ? 1 : source->definition_count); i++) {
        struct draft *draft = touch(drafter, source->definitions[i].id);
        if (!is_new)
            continue;
        list_add(&drafter->additions,
                 (struct addition){ &source->definitions[i], draft->last_added });
        draft->last_added = (uint32_t)drafter->additions.count - 1;
        draft->added_count++;
    }
}

/* Each step from a source to its id would wait for memory, so each is asked for in advance. */
static void prefetch_sources(const source_list *sources, size_t at)
{
    if (at + 3 * PREFETCH_AHEAD >= sources->count)
        return;
    prefetch_bytes(sources->items[at + 3 * PREFETCH_AHEAD], sizeof(struct source));
    prefetch_bytes(sources->items[at + 2 * PREFETCH_AHEAD]->definitions, sizeof(struct definition));
    prefetch_bytes(sources->items[at + PREFETCH_AHEAD]->definitions->id, sizeof(struct asset_id));
}

static void prefetch_drafts(const struct drafter *drafter, size_t at)
{
    if (at + 2 * PREFETCH_AHEAD >= drafter->drafts->count)
        return;
    const struct draft *far = &drafter->drafts->items[at + 2 * PREFETCH_AHEAD];
    const struct draft *near = far - PREFETCH_AHEAD;
    prefetch_bytes(far->id, sizeof *far->id);
    if (far->added_count && drafter->additions.count)
        prefetch_bytes(drafter->additions.items[far->last_added].definition,
                       sizeof(struct definition));
    if (near->added_count && drafter->additions.count)
        prefetch_bytes(drafter->additions.items[near->last_added].definition->source,
                       sizeof(struct source));
}

static void common_file_clear(void *object)
{
    shared_unref(((struct common_file *)object)->id);
}

static void count_file(struct drafter *drafter, struct text path, int change)
{
    struct table *files = &drafter->next->files;
    const struct asset_id *id = asset_id_new_file(path);
    struct common_file *file = item_new_like(sizeof *file, &id->item, common_file_clear);
    file->id = id;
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
        const struct pack_info *now = pack_order_find(after, (*pack)->item.name);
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
        order = COMPARE(x->source->extras->priority, y->source->extras->priority);
    if (!order)
        order = COMPARE(left->rank, right->rank);
    if (!order)
        order = COMPARE(right->is_retired, left->is_retired);
    if (!order)
        order = COMPARE(!x->container, !y->container);
    if (!order)
        order = text_compare(text_of(x->source->file), text_of(y->source->file));
    if (!order)
        order = COMPARE(!!x->source->extras->patched, !!y->source->extras->patched);
    if (!order && x->source != y->source)
        order = item_compare(&x->source->definitions[0].id, &y->source->definitions[0].id);
    return order ? order : COMPARE(x - x->source->definitions, y - y->source->definitions);
}

static void add_layer(const struct drafter *drafter, const struct draft *draft,
                      const struct definition *definition, const struct layer *retired)
{
    struct text pack_name = blob_text(definition->source->pack);
    const struct pack_info *pack = pack_order_find(drafter->next->packs, pack_name);
    if (drafter->next->stores[draft->id->store].type->is_withdrawn)
        return;
    /* A former inline asset is kept in case its container fails and holds on to it. */
    if (retired && !(definition->container && retired->resolved.value && pack))
        return;
    /* A restored generation's seed has such layers, for definitions that are being added. */
    if (retired && retired->is_retired && retired->state != LAYER_HELD)
        return;
    struct layer *layer = &draft->entry->layers[draft->entry->layer_count++];
    layer->definition = definition_ref(definition);
    layer->rank = pack ? (uint32_t)pack->rank : 0;
    layer->is_retired = retired != NULL;
    layer->defines = !retired && definition_defines(definition) &&
                     !patchwork_result_of(drafter->next, definition->source);
    draft->entry->is_defined = draft->entry->is_defined || layer->defines;
    const struct layer *before = entry_layer_for(draft->old, definition->source);
    if (before)
        layer->resolved = resolved_share(&before->resolved);
}

static struct entry *open_entry(struct drafter *drafter, struct draft *draft)
{
    uint32_t old_count = draft->old ? draft->old->layer_count : 0;
    struct entry *entry = draft->entry = entry_new(draft->id, old_count + draft->added_count);
    entry->layer_count = 0;
    for (uint32_t i = 0; i < old_count; i++) {
        const struct layer *old = &draft->old->layers[i];
        bool has_gone = old->is_retired || is_retired(drafter, old->definition->source);
        add_layer(drafter, draft, old->definition, has_gone ? old : NULL);
        touch_children(drafter, old->definition);
        touch_children(drafter, old->resolved.definition);
    }
    for (uint32_t i = 0, at = draft->last_added;
         i < draft->added_count && at < drafter->additions.count; i++) {
        add_layer(drafter, draft, drafter->additions.items[at].definition, NULL);
        at = drafter->additions.items[at].previous;
    }
    if (entry->layer_count > 1)
        qsort(entry->layers, entry->layer_count, sizeof *entry->layers, compare_layers);
    for (uint32_t i = 0; i < entry->layer_count; i++) {
        entry->layers[i].base = i;
        if (layer_is_patch(&entry->layers[i]))
            entry->layers[i].rank = FIRST_PATCH_RANK + i;
    }
    entry_sort_places(entry);
    table_put(&drafter->next->stores[draft->id->store].entries, entry);

    touch_dependents(drafter, &drafter->live->children, &entry->item);
    const struct format *format = drafter->next->stores[draft->id->store].type->format;
    /* Any edit to a sub-scene may close a cycle, or open one. */
    if (entry_is_defined(draft->old) != entry_is_defined(entry) ||
        (format && format->each_sub_scene))
        touch_dependents(drafter, &drafter->live->referrers, &entry->item);
    return entry;
}

static void retire_all(struct drafter *drafter, const source_list *sources)
{
    list_each (source, sources) {
        list_add(&drafter->retired, *source);
        touch_source(drafter, *source, false);
    }
}

void drafts_open(draft_list *drafts, const struct registry *live, const struct edits *edits,
                 const struct patch_changes *patches, struct registry *next)
{
    struct drafter drafter = { drafts, live, next, { 0 } };
    retire_all(&drafter, &edits->retired);
    retire_all(&drafter, &patches->retired);
    list_sort(&drafter.retired, compare_pointers);
    for (size_t i = 0; i < edits->added.count; i++) {
        prefetch_sources(&edits->added, i);
        if (!is_retired(&drafter, edits->added.items[i]))
            touch_source(&drafter, edits->added.items[i], true);
    }
    list_each (result, &patches->added)
        touch_source(&drafter, *result, true);
    list_each (id, &patches->targets)
        if ((*id)->store != NO_STORE && registry_find(live, *id))
            touch(&drafter, *id);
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

    if (live->lacks_room && edits->retired.count) {
        next->lacks_room = false;
        table_each (const struct entry, entry, &live->with_problems)
            touch(&drafter, entry->id);
    }

    /* Opening an entry touches what depends on it, so the list grows while it is walked. */
    for (size_t i = 0; i < drafts->count; i++) {
        prefetch_drafts(&drafter, i);
        struct draft draft = drafts->items[i];
        struct entry *entry = open_entry(&drafter, &draft);
        drafts->items[i].entry = entry;
    }
    list_clear(&drafter.retired);
    list_clear(&drafter.additions);
    free(drafter.slots);
}

static int compare_drafts(const void *a, const void *b)
{
    return item_compare(&((const struct draft *)a)->id, &((const struct draft *)b)->id);
}

static void move_sorted(draft_list *to, draft_list *from)
{
    list_sort(from, compare_drafts);
    list_each (draft, from)
        list_add(to, *draft);
    list_clear(from);
}

void drafts_sort(draft_list *sorted, const draft_list *drafts, const struct ruleset *rules)
{
    size_t store_count = rules->by_number.count;
    draft_list *by_store = xcalloc(store_count, sizeof *by_store);
    list_each (draft, drafts)
        list_add(&by_store[draft->id->store], *draft);
    list_each (type, &rules->load_order)
        move_sorted(sorted, &by_store[(*type)->number]);
    /* What is left is in stores that were withdrawn. */
    for (size_t number = 0; number < store_count; number++)
        move_sorted(sorted, &by_store[number]);
    free(by_store);
}

void drafts_clear(draft_list *drafts)
{
    list_each (draft, drafts)
        shared_unref(draft->entry);
    list_clear(drafts);
}
