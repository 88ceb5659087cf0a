#include "store/build/draft.h"

#include "codecs/base/parallel.h"
#include "store/patches/patchwork.h"
#include "store/sets.h"

enum {
    DRAFTS_PER_BATCH = 1024,
    HASH_RANGE_BITS = 12,
};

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
    draft_list *sorted;
    size_t opened_count;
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
    if (at + 2 * PREFETCH_AHEAD >= sources->count)
        return;
    prefetch_bytes(sources->items[at + 2 * PREFETCH_AHEAD], 3 * CACHE_LINE_BYTES);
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

static void open_entry(const struct drafter *drafter, struct draft *draft)
{
    uint32_t old_count = draft->old ? draft->old->layer_count : 0;
    struct entry *entry = draft->entry = entry_new(draft->id, old_count + draft->added_count);
    entry->layer_count = 0;
    for (uint32_t i = 0; i < old_count; i++) {
        const struct layer *old = &draft->old->layers[i];
        bool has_gone = old->is_retired || is_retired(drafter, old->definition->source);
        add_layer(drafter, draft, old->definition, has_gone ? old : NULL);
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
}

static void open_batch(void *context, size_t first, size_t end)
{
    const struct drafter *drafter = context;
    for (size_t i = drafter->opened_count + first; i < drafter->opened_count + end; i++) {
        prefetch_drafts(drafter, i);
        open_entry(drafter, &drafter->drafts->items[i]);
    }
}

/* A copy of the draft, since the list may move. */
static void touch_affected(struct drafter *drafter, struct draft draft)
{
    const struct registry *live = drafter->live;
    for (uint32_t i = 0; draft.old && i < draft.old->layer_count; i++) {
        touch_children(drafter, draft.old->layers[i].definition);
        touch_children(drafter, draft.old->layers[i].resolved.definition);
    }
    if (!live->children.count && !live->referrers.count)
        return;
    touch_dependents(drafter, &live->children, &draft.entry->item);
    const struct format *format = drafter->next->stores[draft.id->store].type->format;
    /* Any edit to a sub-scene may close a cycle, or open one. */
    if (entry_is_defined(draft.old) != entry_is_defined(draft.entry) ||
        (format && format->each_sub_scene))
        touch_dependents(drafter, &live->referrers, &draft.entry->item);
}

/* In waves, since each entry that is opened touches what depends on it. */
static void open_entries(struct drafter *drafter)
{
    while (drafter->opened_count < drafter->drafts->count) {
        size_t end = drafter->drafts->count;
        parallel_for_batches(end - drafter->opened_count, DRAFTS_PER_BATCH, open_batch, drafter);
        while (drafter->opened_count < end)
            touch_affected(drafter, drafter->drafts->items[drafter->opened_count++]);
    }
}

static size_t hash_range(const struct draft *draft)
{
    return draft->id->item.hash >> (64 - HASH_RANGE_BITS);
}

/* Many go in by the start of their hashes, so that the part of a table that grows is in the cache.
 */
static void put_entries(void *context)
{
    const struct drafter *drafter = context;
    const draft_list *drafts = drafter->drafts;
    struct store *stores = drafter->next->stores;
    if (drafts->count < 1 << HASH_RANGE_BITS) {
        list_each (draft, drafts)
            table_put(&stores[draft->id->store].entries, draft->entry);
        return;
    }
    size_t starts[(1 << HASH_RANGE_BITS) + 1] = { 0 };
    list_each (draft, drafts)
        starts[hash_range(draft) + 1]++;
    for (size_t i = 1; i < COUNT_OF(starts); i++)
        starts[i] += starts[i - 1];
    struct put {
        struct table *table;
        struct entry *entry;
    } *puts = xcalloc(drafts->count, sizeof *puts);
    list_each (draft, drafts)
        puts[starts[hash_range(draft)]++] =
            (struct put){ &stores[draft->id->store].entries, draft->entry };
    for (size_t i = 0; i < drafts->count; i++) {
        if (i + PREFETCH_AHEAD < drafts->count)
            prefetch_bytes(puts[i + PREFETCH_AHEAD].entry, 1);
        table_put(puts[i].table, puts[i].entry);
    }
    free(puts);
}

static void sort_drafts(void *context)
{
    const struct drafter *drafter = context;
    drafts_sort(drafter->sorted, drafter->drafts, drafter->next->rules);
}

static void retire_all(struct drafter *drafter, const source_list *sources)
{
    list_each (source, sources) {
        list_add(&drafter->retired, *source);
        touch_source(drafter, *source, false);
    }
}

void drafts_open(draft_list *drafts, draft_list *by_file, const struct registry *live,
                 const struct edits *edits, const struct patch_changes *patches,
                 struct registry *next)
{
    struct drafter drafter = { .drafts = by_file, .sorted = drafts, .live = live, .next = next };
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

    open_entries(&drafter);
    static parallel_task *const both[] = { put_entries, sort_drafts };
    parallel_run(both, COUNT_OF(both), by_file->count, &drafter);
    list_clear(&drafter.retired);
    list_clear(&drafter.additions);
    free(drafter.slots);
}

/* Eight bytes of a draft's name, as a number that sorts as they do. */
struct sort_key {
    uint64_t word;
    const struct draft *draft;
};

typedef LIST(struct sort_key) sort_key_list;

static int compare_words(const void *a, const void *b)
{
    return COMPARE(((const struct sort_key *)a)->word, ((const struct sort_key *)b)->word);
}

static uint64_t word_of(struct text name, size_t start)
{
    uint64_t word = 0;
    for (size_t i = start; i < start + sizeof word; i++)
        word = word << 8 | (i < name.length ? (uint8_t)name.data[i] : 0);
    return word;
}

/* For names that agree up to `start`. Each is fetched once for a word, not for each comparison. */
static void sort_from(struct sort_key *keys, size_t count, size_t start)
{
    bool is_sorted = true;
    bool goes_on = false;
    for (size_t i = 0; i < count; i++) {
        struct text name = keys[i].draft->id->item.name;
        keys[i].word = word_of(name, start);
        is_sorted = is_sorted && (!i || keys[i - 1].word <= keys[i].word);
        goes_on = goes_on || name.length > start + sizeof keys->word;
    }
    if (!is_sorted)
        qsort(keys, count, sizeof *keys, compare_words);
    for (size_t first = 0, end = 0; goes_on && first < count; first = end) {
        while (end < count && keys[end].word == keys[first].word)
            end++;
        if (end - first > 1)
            sort_from(keys + first, end - first, start + sizeof keys->word);
    }
}

static void move_sorted(draft_list *to, sort_key_list *from)
{
    sort_from(from->items, from->count, 0);
    list_each (key, from)
        list_add(to, *key->draft);
    list_clear(from);
}

void drafts_sort(draft_list *sorted, const draft_list *drafts, const struct ruleset *rules)
{
    size_t store_count = rules->by_number.count;
    sort_key_list *by_store = xcalloc(store_count, sizeof *by_store);
    list_each (draft, drafts)
        list_add(&by_store[draft->id->store], (struct sort_key){ .draft = draft });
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

void drafts_prefetch_entry(const draft_list *drafts, const struct draft *draft)
{
    if ((size_t)(draft - drafts->items) + 2 * PREFETCH_AHEAD >= drafts->count)
        return;
    const struct draft *far = draft + 2 * PREFETCH_AHEAD;
    prefetch_bytes(far->entry, sizeof(struct entry) + sizeof(struct layer));
    prefetch_bytes(far->id, 2 * CACHE_LINE_BYTES);
}

void drafts_prefetch_values(const draft_list *drafts, const struct draft *draft, size_t value_bytes)
{
    const struct layer *near = drafts_layer_ahead(drafts, draft, PREFETCH_AHEAD);
    drafts_prefetch_entry(drafts, draft);
    if (near) {
        prefetch_bytes(near->resolved.value, value_bytes);
        /* And its source, which most definitions come right after. */
        prefetch_bytes((const char *)near->definition - CACHE_LINE_BYTES, 2 * CACHE_LINE_BYTES);
    }
}
