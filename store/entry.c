#include "store/entry.h"

#include "codecs/asset/tags.h"
#include "codecs/base/hash.h"
#include "codecs/json/write.h"

void resolved_attach(struct resolved *resolved, struct text real_children, struct text typed)
{
    resolved->is_typed = typed.length != 0;
    if (!resolved->is_typed) {
        resolved->real_children = real_children.length ? blob_new(real_children) : NULL;
        return;
    }
    struct buffer tail = { 0 };
    buffer_add(&tail, (struct text){ (const char *)&typed.length, sizeof typed.length });
    buffer_add(&tail, typed);
    buffer_add_char(&tail, '\0');
    resolved->real_children = blob_new_with_tail(real_children, buffer_text(&tail));
    buffer_clear(&tail);
}

struct text resolved_served(const struct resolved *resolved)
{
    if (!resolved->is_typed)
        return blob_text(resolved->value);
    struct text typed = { .data = blob_tail(resolved->real_children) + sizeof typed.length };
    memcpy(&typed.length, blob_tail(resolved->real_children), sizeof typed.length);
    return typed;
}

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
    if (layer->problems)
        shared_list_clear(layer->problems);
    free(layer->problems);
    list_each (id, layer_mentions(layer))
        shared_unref(*id);
    free(layer->mentions);
    definition_unref(layer->definition);
}

const problem_list *layer_problems(const struct layer *layer)
{
    static const problem_list none;
    return layer->problems ? layer->problems : &none;
}

const struct mentions *layer_mentions(const struct layer *layer)
{
    static const struct mentions none;
    return layer->mentions ? layer->mentions : &none;
}

void layer_add_problem(struct layer *layer, struct problem *problem)
{
    if (!layer->problems)
        layer->problems = xcalloc(1, sizeof *layer->problems);
    list_add(layer->problems, problem);
}

void layer_append_problems(struct layer *layer, const problem_list *problems)
{
    list_each (problem, problems)
        layer_add_problem(layer, shared_ref(*problem));
}

void layer_reserve_mentions(struct layer *layer, size_t count)
{
    if (!count)
        return;
    size_t had = layer_mentions(layer)->count;
    layer->mentions = xrealloc(layer->mentions,
                               sizeof *layer->mentions + (had + count) * sizeof(struct asset_id *));
    layer->mentions->count = had;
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
    size_t layer_bytes = sizeof(struct layer) + sizeof(struct layer *);
    struct entry *entry =
        item_new_like(sizeof *entry + layer_count * layer_bytes, &id->item, entry_clear);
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
    return entry && entry->is_defined;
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
                           definition_body(entry->layers[i].definition));
    return xformat("%016llx", (unsigned long long)state);
}

struct layer_place {
    enum source_kind kind;
    struct text name; /* Of the pack, or of a patch's file. */
};

static struct layer_place place_of(const struct source *source)
{
    return (struct layer_place){ source->kind, source->kind == SOURCE_ASSET
                                                   ? blob_text(source->pack)
                                                   : text_of(source->file) };
}

static int compare_to_place(const struct layer *layer, struct layer_place place)
{
    struct layer_place own = place_of(layer->definition->source);
    return own.kind != place.kind ? COMPARE(own.kind, place.kind)
                                  : text_compare(own.name, place.name);
}

static int compare_places(const void *a, const void *b)
{
    const struct layer *left = *(const struct layer *const *)a;
    const struct layer *right = *(const struct layer *const *)b;
    int order = compare_to_place(left, place_of(right->definition->source));
    return order ? order : COMPARE(left, right);
}

static const struct layer **layers_by_place(const struct entry *entry)
{
    return (const struct layer **)(entry->layers + entry->layer_count);
}

void entry_sort_places(struct entry *entry)
{
    const struct layer **layers = layers_by_place(entry);
    for (uint32_t i = 0; i < entry->layer_count; i++)
        layers[i] = &entry->layers[i];
    if (entry->layer_count > 1)
        qsort(layers, entry->layer_count, sizeof *layers, compare_places);
}

/* How many layers sort before the place, or with `and_in` also in it. */
static size_t count_before(const struct entry *entry, struct layer_place place, bool and_in)
{
    size_t low = 0;
    for (size_t high = entry->layer_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_to_place(layers_by_place(entry)[middle], place) < (int)and_in)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct layer_range find_place(const struct entry *entry, struct layer_place place)
{
    if (!entry)
        return (struct layer_range){ 0 };
    size_t first = count_before(entry, place, false);
    return (struct layer_range){ layers_by_place(entry) + first,
                                 count_before(entry, place, true) - first };
}

struct layer_range entry_layers_in_place(const struct entry *entry, const struct source *source)
{
    return find_place(entry, place_of(source));
}

static const struct layer *find_in_force(struct layer_range layers)
{
    for (size_t i = layers.count; i--;)
        if (layer_is_in_force(layers.items[i]))
            return layers.items[i];
    return NULL;
}

const struct layer *entry_pack_layer(const struct entry *entry, struct text pack)
{
    return find_in_force(find_place(entry, (struct layer_place){ SOURCE_ASSET, pack }));
}

const struct layer *entry_layer_for(const struct entry *entry, const struct source *source)
{
    return find_in_force(entry_layers_in_place(entry, source));
}

void entry_set_footing(const struct entry *entry, struct layer *layer, const struct layer *footing)
{
    uint32_t own = (uint32_t)(layer - entry->layers);
    layer->knows_footing = true;
    layer->footing = footing ? (uint32_t)(footing - entry->layers) : own;
    layer->base = layer_is_patch(layer) && footing && footing->resolved.value ? footing->base : own;
}

const struct layer *entry_value_below(const struct entry *entry, const struct layer *layer)
{
    while (layer != entry->layers) {
        if ((--layer)->resolved.value)
            return layer;
        if (layer->knows_footing) {
            layer = &entry->layers[layer->footing];
            return layer->resolved.value ? layer : NULL;
        }
    }
    return NULL;
}

struct text entry_tags(const struct entry *entry)
{
    return entry ? tags_of(entry->value) : NO_TEXT;
}

const struct definition *entry_spelling(const struct entry *entry)
{
    return entry_base(entry) ? entry_base(entry)->resolved.definition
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
