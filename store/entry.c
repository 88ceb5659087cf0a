#include "store/entry.h"

#include "codecs/base/hash.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"

struct resolved resolved_share(const struct resolved *resolved)
{
    shared_ref(resolved->value);
    shared_ref(resolved->real_children);
    definition_ref(resolved->definition);
    return *resolved;
}

void resolved_clear(struct resolved *resolved)
{
    shared_unref(resolved->value);
    shared_unref(resolved->real_children);
    definition_unref(resolved->definition);
    *resolved = (struct resolved){ 0 };
}

void layer_clear(struct layer *layer)
{
    resolved_clear(&layer->resolved);
    shared_unref(layer->cause);
    shared_list_clear(&layer->problems);
    list_each (id, &layer->mentions)
        shared_unref(*id);
    free(layer->mentions.items);
    definition_unref(layer->definition);
}

static void entry_clear(void *object)
{
    struct entry *entry = object;
    for (uint32_t i = 0; i < entry->layer_count; i++)
        layer_clear(&entry->layers[i]);
    shared_unref(entry->id);
}

struct entry *entry_new(const struct asset_id *id, size_t layer_count)
{
    struct entry *entry =
        item_new_like(sizeof *entry + layer_count * sizeof *entry->layers, &id->item, entry_clear);
    entry->id = shared_ref(id);
    entry->index = NO_INDEX;
    entry->layer_count = (uint32_t)layer_count;
    return entry;
}

bool resolved_contains(const struct resolved *container, const struct definition *child)
{
    return container->value && container->definition == child->container &&
           container->real_children->data[child - child->container->children];
}

bool entry_is_defined(const struct entry *entry)
{
    for (uint32_t i = 0; entry && i < entry->layer_count; i++)
        if (entry->layers[i].defines)
            return true;
    return false;
}

bool entry_has_failed_layer(const struct entry *entry)
{
    for (uint32_t i = 0; i < entry->layer_count; i++)
        if (entry->layers[i].state == LAYER_FAILED)
            return true;
    return false;
}

bool entries_agree(const struct entry *old, const struct entry *entry,
                   bool (*are_alike)(const struct layer *a, const struct layer *b))
{
    if ((old ? old->layer_count : 0) != entry->layer_count)
        return false;
    for (uint32_t i = 0; old && i < entry->layer_count; i++)
        if (!are_alike(&old->layers[i], &entry->layers[i]))
            return false;
    return true;
}

/* With a mark after the text. */
static uint64_t digest(uint64_t state, struct text text)
{
    return hash_fnv(hash_fnv(state, text), TEXT("\xff"));
}

char *entry_version(const struct entry *entry)
{
    if (!entry || !entry_is_defined(entry))
        return xstrdup("0");
    uint64_t state = HASH_FNV_START;
    for (uint32_t i = 0; i < entry->layer_count; i++)
        if (!entry->layers[i].is_retired)
            state = digest(digest(state, layer_pack(&entry->layers[i])),
                           entry->layers[i].definition->body);
    return xformat("%016llx", (unsigned long long)state);
}

const struct layer *entry_pack_layer(const struct entry *entry, struct text pack)
{
    for (uint32_t i = 0; i < entry->layer_count; i++)
        if (layer_is_in_force(&entry->layers[i]) && !layer_is_patch(&entry->layers[i]) &&
            text_equal(layer_pack(&entry->layers[i]), pack))
            return &entry->layers[i];
    return NULL;
}

bool layer_has_place_of(const struct layer *layer, const struct source *other)
{
    const struct source *source = layer->definition->source;
    if (source->kind != other->kind)
        return false;
    return source->kind == SOURCE_ASSET
               ? text_equal(blob_text(source->pack), blob_text(other->pack))
               : strcmp(source->file, other->file) == 0;
}

const struct layer *entry_layer_for(const struct entry *entry, const struct source *source)
{
    for (uint32_t i = 0; entry && i < entry->layer_count; i++)
        if (layer_is_in_force(&entry->layers[i]) && layer_has_place_of(&entry->layers[i], source))
            return &entry->layers[i];
    return NULL;
}

const struct layer *entry_value_below(const struct entry *entry, const struct layer *layer)
{
    while (layer != entry->layers)
        if ((--layer)->resolved.value)
            return layer;
    return NULL;
}

struct text entry_tags(const struct entry *entry)
{
    return entry ? json_rare_member(entry->value, TEXT("\"Tags\":")) : NO_TEXT;
}

const struct definition *entry_spelling(const struct entry *entry)
{
    return entry->base ? entry->base->resolved.definition
                       : entry->layers[entry->layer_count - 1].definition;
}

void entry_write_address(struct buffer *out, const struct entry *entry)
{
    const struct definition *spelling = entry_spelling(entry);
    buffer_add_string(out, spelling->type->name);
    buffer_add_char(out, ':');
    buffer_add_string(out, spelling->key);
}

char *entry_address(const struct entry *entry)
{
    return definition_address(entry_spelling(entry));
}

void entries_put_addresses(struct buffer *json, const entry_list *entries)
{
    struct buffer address = { 0 };
    list_each (entry, entries) {
        address.length = 0;
        entry_write_address(&address, *entry);
        json_put_string(json, NULL, buffer_string(&address));
    }
    buffer_clear(&address);
}
