#include "store/registry.h"

#include "codecs/game/outline.h"
#include "store/sets.h"

static void registry_clear(void *object)
{
    struct registry *registry = object;
    for (size_t i = 0; i < registry->rules->by_number.count; i++) {
        table_clear(&registry->stores[i].entries);
        table_clear(&registry->stores[i].tagged);
        numbering_clear(&registry->stores[i].numbering);
    }
    free(registry->stores);
    table_clear(&registry->tags);
    table_clear(&registry->files);
    table_clear(&registry->children);
    table_clear(&registry->referrers);
    table_clear(&registry->file_users);
    table_clear(&registry->patched);
    shared_unref(registry->patchwork);
    table_clear(&registry->documents);
    table_clear(&registry->declared);
    table_clear(&registry->verdicts);
    table_clear(&registry->needed_by);
    table_clear(&registry->with_findings);
    table_clear(&registry->with_problems);
    shared_list_clear(&registry->pack_problems);
    shared_unref(registry->packs);
    shared_unref(registry->rules);
}

static struct registry *registry_allocate(const struct ruleset *rules)
{
    struct registry *registry = shared_new(sizeof *registry, registry_clear);
    registry->rules = shared_ref(rules);
    registry->stores = xcalloc(rules->by_number.count, sizeof *registry->stores);
    for (size_t i = 0; i < rules->by_number.count; i++)
        registry->stores[i].type = rules->by_number.items[i];
    return registry;
}

struct registry *registry_new(const struct ruleset *rules)
{
    struct registry *registry = registry_allocate(rules);
    registry->packs = pack_order_new();
    return registry;
}

struct registry *registry_new_after(const struct registry *registry)
{
    struct registry *empty = registry_new(registry->rules);
    for (size_t i = 0; i < registry->rules->by_number.count; i++)
        empty->stores[i].numbering = numbering_share(&registry->stores[i].numbering);
    empty->tags = table_share(&registry->tags);
    return empty;
}

struct registry *registry_copy(const struct registry *registry, const struct ruleset *rules)
{
    struct registry *copy = registry_allocate(rules);
    for (size_t i = 0; i < registry->rules->by_number.count; i++) {
        const struct store *store = &registry->stores[i];
        copy->stores[i].entries = table_share(&store->entries);
        copy->stores[i].served_count = store->served_count;
        copy->stores[i].tagged = table_share(&store->tagged);
        if (copy->stores[i].type->indexed)
            copy->stores[i].numbering = numbering_share(&store->numbering);
    }
    copy->generation = registry->generation;
    copy->has_new_rules = rules != registry->rules;
    copy->packs = shared_ref(registry->packs);
    copy->served_count = registry->served_count;
    copy->stale_count = registry->stale_count;
    copy->failed_count = registry->failed_count;
    copy->scan_problem_count = registry->scan_problem_count;
    memcpy(copy->inherited_bytes, registry->inherited_bytes, sizeof copy->inherited_bytes);
    copy->lacks_room = registry->lacks_room;
    copy->tags = table_share(&registry->tags);
    copy->files = table_share(&registry->files);
    copy->children = table_share(&registry->children);
    copy->referrers = table_share(&registry->referrers);
    copy->file_users = table_share(&registry->file_users);
    copy->patched = table_share(&registry->patched);
    copy->patchwork = shared_ref(registry->patchwork);
    copy->documents = table_share(&registry->documents);
    copy->declared = table_share(&registry->declared);
    copy->verdicts = table_share(&registry->verdicts);
    copy->needed_by = table_share(&registry->needed_by);
    copy->with_findings = table_share(&registry->with_findings);
    copy->with_problems = table_share(&registry->with_problems);
    problem_list_append(&copy->pack_problems, &registry->pack_problems);
    memcpy(copy->problem_counts, registry->problem_counts, sizeof copy->problem_counts);
    return copy;
}

const struct entry *registry_find(const struct registry *registry, const struct asset_id *id)
{
    return table_find_like(&registry->stores[id->store].entries, &id->item);
}

const struct entry *store_find(const struct store *store, struct text key)
{
    struct buffer id = { 0 };
    asset_id_write(&id, store->type, key);
    const struct entry *entry = table_find(&store->entries, buffer_text(&id));
    buffer_clear(&id);
    return entry;
}

const struct entry *registry_find_parent(const struct registry *registry,
                                         const struct definition *definition)
{
    return definition->parent_kind == PARENT_KEY
               ? store_find(&registry->stores[definition->id->store],
                            text_of(definition->parent_key))
               : NULL;
}

struct text store_placeholder(const struct store *store)
{
    if (!store->type->placeholder_key)
        return text_of(store->type->placeholder_json);
    const struct entry *entry = store_find(store, text_of(store->type->placeholder_key));
    return entry && entry->served ? entry->value : TEXT("{}");
}

const struct sorted_set *store_tagged(const struct store *store, struct text tag)
{
    struct item name = item_probe(tag);
    return sets_members(&store->tagged, &name);
}

static void add_served(entry_list *list, const struct table *entries)
{
    table_each (const struct entry, entry, entries)
        if (entry->served)
            list_add(list, entry);
}

void entry_list_add_served(entry_list *list, const struct table *entries)
{
    add_served(list, entries);
    list_sort(list, item_compare);
}

void registry_list(const struct registry *registry, entry_list *out)
{
    list_each (type, &registry->rules->load_order)
        add_served(out, &registry->stores[(*type)->number].entries);
    list_sort(out, item_compare);
}

static void add_contained(const struct registry *registry, const struct resolved *resolved,
                          bool children_only, entry_list *out)
{
    for (uint32_t i = 0; resolved->value && i < resolved->definition->child_count; i++) {
        const struct definition *child = &resolved->definition->children[i];
        const struct entry *inner = registry_find(registry, child->id);
        if (!resolved_contains(resolved, child) || !inner || !inner->served)
            continue;
        if (!children_only || (child->parent_kind == PARENT_CONTAINER &&
                               entry_base(inner)->resolved.definition == child))
            list_add(out, inner);
    }
}

static void sort_unique(entry_list *list)
{
    list_sort(list, item_compare);
    size_t kept = 0;
    list_each (entry, list)
        if (!kept || list->items[kept - 1] != *entry)
            list->items[kept++] = *entry;
    list->count = kept;
}

/* Through `super`, a layer has whatever parent the one below has. */
static bool inherits_from(const struct registry *registry, const struct entry *heir,
                          const struct entry *parent)
{
    const struct layer *layer = entry_base(heir);
    while (layer && layer->resolved.definition->parent_kind == PARENT_SUPER)
        layer = entry_value_below(heir, layer);
    return layer && layer->resolved.has_parent &&
           registry_find_parent(registry, layer->resolved.definition) == parent;
}

void registry_list_children(const struct registry *registry, const struct entry *entry,
                            entry_list *out)
{
    sorted_set_each (const struct asset_id, id, sets_members(&registry->children, &entry->item)) {
        const struct entry *heir = registry_find(registry, id);
        if (inherits_from(registry, heir, entry))
            list_add(out, heir);
    }
    add_contained(registry, &entry_base(entry)->resolved, true, out);
    sort_unique(out);
}

void registry_list_contained(const struct registry *registry, const struct entry *entry,
                             entry_list *out)
{
    for (uint32_t i = 0; i < entry->layer_count; i++)
        add_contained(registry, &entry->layers[i].resolved, false, out);
    sort_unique(out);
}

struct indexed store_at_index(const struct store *store, uint32_t index)
{
    const struct numbered *numbered = numbering_at(&store->numbering, index);
    const struct entry *entry = numbered ? table_find_like(&store->entries, &numbered->item) : NULL;
    if (entry && entry->served)
        return (struct indexed){ entry_spelling(entry)->key, entry->value };
    return numbered ? (struct indexed){ numbered->key, store_placeholder(store), true }
                    : (struct indexed){ 0 };
}

bool registry_knows_the_game(const struct registry *registry)
{
    const struct outline *outline = registry->rules->outline;
    return pack_order_find(registry->packs, TEXT(GAME_PACK)) ||
           (outline && (!registry->rules->partial || string_list_has(&outline->packs, GAME_PACK)));
}
