#include "store/publish.h"

#include "codecs/asset/tags.h"
#include "codecs/json/scan.h"
#include "store/indexing.h"
#include "store/origins.h"
#include "store/sets.h"

struct filing {
    struct registry *registry;
    const struct entry *entry;
};

/* Drops the retired layers that nothing held on to, and picks the served one. */
static void close_entry(struct entry *entry)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < entry->layer_count; i++) {
        struct layer *layer = &entry->layers[i];
        if (layer->is_retired && layer->state != LAYER_HELD) {
            layer_clear(layer);
            continue;
        }
        if (!layer->definition->container)
            problem_list_append(&layer->problems, &layer->definition->source->problems);
        entry->layers[kept++] = *layer;
    }
    entry->layer_count = kept;
    entry->served = entry_value_below(entry, entry->layers + kept);
    entry->base = layer_base(entry, entry->served);
    entry->value = entry->served ? blob_text(entry->served->resolved.value) : NO_TEXT;
}

static void add_to_tag(void *context, struct text name)
{
    const struct filing *filing = context;
    struct registry *registry = filing->registry;
    struct tag *tag = table_find(&registry->tags, name);
    if (!tag) {
        tag = item_new(sizeof *tag, name, NULL);
        tag->id = (uint32_t)registry->tags.count;
        table_adopt(&registry->tags, tag);
    }
    sets_add(&registry->stores[filing->entry->id->store].tagged, &tag->item, filing->entry);
}

static void remove_from_tag(void *context, struct text name)
{
    const struct filing *filing = context;
    sets_remove(&filing->registry->stores[filing->entry->id->store].tagged,
                table_find(&filing->registry->tags, name), &filing->entry->item);
}

static void each_tag(struct registry *registry, const struct entry *entry,
                     void (*visit)(void *filing, struct text name))
{
    if (text_contains(entry->value, TEXT("\"Tags\":{")))
        tags_each(json_member(entry->value, TEXT("Tags")), visit,
                  &(struct filing){ registry, entry });
}

static struct table *users_of(struct registry *registry, const struct asset_id *id)
{
    return id->store == NO_STORE ? &registry->file_users : &registry->referrers;
}

static void unfile_entry(struct registry *registry, const struct entry *entry)
{
    for (uint32_t i = 0; i < entry->layer_count; i++) {
        const struct layer *layer = &entry->layers[i];
        if (layer->definition->parent_id)
            sets_remove(&registry->heirs, &layer->definition->parent_id->item, &entry->item);
        list_each (id, &layer->mentions)
            sets_remove(users_of(registry, *id), &(*id)->item, &entry->item);
        list_each (problem, &layer->problems)
            registry->problem_counts[(*problem)->severity]--;
    }
    table_remove(&registry->troubled, &entry->item);
    table_remove(&registry->patched, &entry->item);
    each_tag(registry, entry, remove_from_tag);
    registry->stores[entry->id->store].served_count -= entry->served != NULL;
    registry->served_count -= entry->served != NULL;
}

static void file_layer(struct registry *registry, const struct entry *entry, struct layer *layer)
{
    if (layer->definition->parent_id)
        sets_add(&registry->heirs, &layer->definition->parent_id->item, entry->id);
    list_each (id, &layer->mentions) {
        /* Everything that names one key shares one copy of its id. */
        const struct asset_id *own = *id;
        *id = shared_ref(sets_add(users_of(registry, own), &own->item, entry->id));
        shared_unref(own);
    }
    list_each (problem, &layer->problems)
        registry->problem_counts[(*problem)->severity]++;
    if (layer->cause || layer->problems.count)
        table_put(&registry->troubled, entry);
}

static void file_entry(struct registry *registry, struct entry *entry)
{
    struct store *store = &registry->stores[entry->id->store];
    for (uint32_t i = 0; i < entry->layer_count; i++)
        file_layer(registry, entry, &entry->layers[i]);
    if (entry_has_patches(entry))
        table_put(&registry->patched, entry->id);
    each_tag(registry, entry, add_to_tag);
    store->served_count += entry->served != NULL;
    registry->served_count += entry->served != NULL;
    if (!entry->layer_count)
        table_remove(&store->entries, &entry->item);
}

void publish_drafts(struct change_set *changes, const struct drafts *drafts)
{
    list_each (draft, &drafts->list)
        close_entry((*draft)->entry);
    index_drafts(changes, drafts);
    list_each (draft, &drafts->list) {
        if ((*draft)->old)
            unfile_entry(changes->next, (*draft)->old);
        file_entry(changes->next, (*draft)->entry);
    }
}
