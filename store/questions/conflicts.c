/* A layer's edit is how it differs from the one below. It is lost if the served value no longer has
 * it. Overriding the base game is what mods are for, so the lowest pack has no edits. */
#include "codecs/json/compare.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "store/questions/leaves.h"
#include "store/questions/questions.h"

enum {
    MAX_PER_ASSET = 1000
};

struct query {
    struct buffer *json;
    const struct entry *entry;
    layer_list layers; /* Those with a value, lowest first. */
    size_t editor;
    size_t found;
};

static void index_elements(struct table *hashes, struct text array)
{
    for (struct json_cursor element = json_enter(array);
         !element.in_object && json_step(&element);) {
        uint64_t hash = json_hash(element.value);
        table_add_name(hashes, (struct text){ (const char *)&hash, sizeof hash });
    }
}

/* Two packs that add to one list are not in conflict while each one's elements are there. */
static bool array_edit_stands(struct text before, struct text after, struct text now)
{
    struct table old = { 0 };
    struct table edited = { 0 };
    struct table present = { 0 };
    index_elements(&old, before);
    index_elements(&edited, after);
    index_elements(&present, now);
    bool stands = true;
    table_each (const struct item, element, &edited)
        stands = stands && (table_find_like(&old, element) || table_find_like(&present, element));
    table_each (const struct item, element, &old)
        stands =
            stands && (table_find_like(&edited, element) || !table_find_like(&present, element));
    table_clear(&old);
    table_clear(&edited);
    table_clear(&present);
    return stands;
}

static bool edit_stands(struct text before, struct text after, struct text now)
{
    if (is_json_array(after) && is_json_array(now))
        return array_edit_stands(before, after, now);
    return json_equivalent(after, now) ||
           (is_json_object(after) && after.length == 2 && is_json_object(now));
}

static struct text value_in(const struct query *query, size_t number, const path_steps *steps)
{
    return leaves_follow(blob_text(query->layers.items[number]->resolved.value), steps);
}

static void put_side(const struct query *query, const char *name, size_t number,
                     const path_steps *steps, struct text value)
{
    struct text unused;
    const struct definition *definition = query->layers.items[number]->resolved.definition;
    json_open(query->json, name, '{');
    leaves_put_place(query->json, definition, leaves_find_own(definition, steps, &unused));
    if (value.data)
        json_put_json(query->json, "value", value);
    buffer_add_char(query->json, '}');
}

static bool builds_on_layer_below(const struct layer *layer)
{
    return layer_is_patch(layer) || layer->resolved.definition->parent_kind == PARENT_SUPER;
}

static void judge_edit(void *context, const path_steps *steps, struct text before,
                       struct text after)
{
    struct query *query = context;
    const struct layer *editor = query->layers.items[query->editor];
    struct text served = leaves_follow(query->entry->value, steps);
    if (query->found >= MAX_PER_ASSET || edit_stands(before, after, served))
        return;
    /* A copy of the lowest file repeats what it does not mean to change. */
    if (query->editor && !builds_on_layer_below(editor) &&
        json_equivalent(after, value_in(query, 0, steps)))
        return;
    size_t winner = query->editor + 1;
    while (edit_stands(before, after, value_in(query, winner, steps)))
        winner++;
    const struct layer *other = query->layers.items[winner];
    if (text_equal(layer_pack(editor), layer_pack(other)) ||
        (!query->editor && builds_on_layer_below(other)))
        return;
    char *address = entry_address(query->entry);
    query->found++;
    json_open(query->json, NULL, '{');
    json_put_string(query->json, "address", address);
    leaves_put_field(query->json, steps);
    put_side(query, "lost", query->editor, steps, after);
    put_side(query, "winner", winner, steps, value_in(query, winner, steps));
    buffer_add_char(query->json, '}');
    free(address);
}

/* Without the base game, or for a key that it lacks, the lowest layer is a mod's work too. */
static bool is_a_mods_work(const struct registry *registry, const struct layer *layer)
{
    const struct pack_info *pack = pack_order_find(registry->packs, layer_pack(layer));
    return pack && (pack->rank > 1 || registry->rules->partial);
}

static void run_query(struct buffer *json, const struct registry *registry,
                      const struct entry *entry)
{
    struct query query = { json, entry };
    path_steps steps = { 0 };
    for (uint32_t i = 0; i < entry->layer_count; i++)
        if (entry->layers[i].resolved.value && entry->layers[i].definition->source->file)
            list_add(&query.layers, &entry->layers[i]);
    for (; query.editor + 1 < query.layers.count; query.editor++) {
        const struct layer *editor = query.layers.items[query.editor];
        if (query.editor || is_a_mods_work(registry, editor))
            leaves_compare(&steps,
                           query.editor ? value_in(&query, query.editor - 1, &steps) : NO_TEXT,
                           blob_text(editor->resolved.value), judge_edit, &query);
    }
    list_clear(&steps);
    list_clear(&query.layers);
}

void put_conflicts(struct buffer *json, const char *name, const struct registry *registry,
                   const entry_list *entries)
{
    json_open(json, name, '[');
    list_each (entry, entries)
        if ((*entry)->served && (*entry)->layer_count > 1)
            run_query(json, registry, *entry);
    buffer_add_char(json, ']');
}

bool ask_conflicts(const struct registry *registry, const struct text *arguments, size_t count,
                   struct buffer *json, struct error *error)
{
    (void)arguments;
    (void)count;
    (void)error;
    entry_list entries = { 0 };
    registry_list(registry, &entries);
    put_conflicts(json, NULL, registry, &entries);
    list_clear(&entries);
    return true;
}
