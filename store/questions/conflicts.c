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

struct inquiry {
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
        table_add_key(hashes, (struct text){ (const char *)&hash, sizeof hash });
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

static struct text value_in(const struct inquiry *inquiry, size_t number, const path_steps *steps)
{
    return leaves_follow(blob_text(inquiry->layers.items[number]->resolved.value), steps);
}

static void put_side(const struct inquiry *inquiry, const char *name, size_t number,
                     const path_steps *steps, struct text value)
{
    struct text unused;
    const struct definition *definition = inquiry->layers.items[number]->resolved.definition;
    json_open(inquiry->json, name, '{');
    leaves_put_place(inquiry->json, definition, leaves_find_own(definition, steps, &unused));
    if (value.data)
        json_put_json(inquiry->json, "value", value);
    buffer_add_char(inquiry->json, '}');
}

static bool builds_on_layer_below(const struct layer *layer)
{
    return layer_is_patch(layer) || layer->resolved.definition->parent_kind == PARENT_SUPER;
}

static void judge_edit(void *context, const path_steps *steps, struct text before,
                       struct text after)
{
    struct inquiry *inquiry = context;
    const struct layer *editor = inquiry->layers.items[inquiry->editor];
    struct text served = leaves_follow(inquiry->entry->value, steps);
    if (inquiry->found >= MAX_PER_ASSET || edit_stands(before, after, served))
        return;
    /* A copy of the lowest file repeats what it does not mean to change. */
    if (inquiry->editor && !builds_on_layer_below(editor) &&
        json_equivalent(after, value_in(inquiry, 0, steps)))
        return;
    size_t winner = inquiry->editor + 1;
    while (edit_stands(before, after, value_in(inquiry, winner, steps)))
        winner++;
    const struct layer *other = inquiry->layers.items[winner];
    if (text_equal(layer_pack(editor), layer_pack(other)) ||
        (!inquiry->editor && builds_on_layer_below(other)))
        return;
    char *address = entry_address(inquiry->entry);
    inquiry->found++;
    json_open(inquiry->json, NULL, '{');
    json_put_string(inquiry->json, "address", address);
    leaves_put_field(inquiry->json, steps);
    put_side(inquiry, "lost", inquiry->editor, steps, after);
    put_side(inquiry, "winner", winner, steps, value_in(inquiry, winner, steps));
    buffer_add_char(inquiry->json, '}');
    free(address);
}

/* Without the base game, or for a key that it lacks, the lowest layer is a mod's work too. */
static bool is_a_mods_work(const struct registry *registry, const struct layer *layer)
{
    const struct pack_info *pack = pack_order_find(registry->packs, layer_pack(layer));
    return pack && (pack->rank > 1 || registry->rules->partial);
}

static void inquire(struct buffer *json, const struct registry *registry, const struct entry *entry)
{
    struct inquiry inquiry = { json, entry };
    path_steps steps = { 0 };
    for (uint32_t i = 0; i < entry->layer_count; i++)
        if (entry->layers[i].resolved.value && entry->layers[i].definition->source->file)
            list_add(&inquiry.layers, &entry->layers[i]);
    for (; inquiry.editor + 1 < inquiry.layers.count; inquiry.editor++) {
        const struct layer *editor = inquiry.layers.items[inquiry.editor];
        if (inquiry.editor || is_a_mods_work(registry, editor))
            leaves_compare(
                &steps, inquiry.editor ? value_in(&inquiry, inquiry.editor - 1, &steps) : NO_TEXT,
                blob_text(editor->resolved.value), judge_edit, &inquiry);
    }
    list_clear(&steps);
    list_clear(&inquiry.layers);
}

void put_conflicts(struct buffer *json, const char *name, const struct registry *registry,
                   const entry_list *entries)
{
    json_open(json, name, '[');
    list_each (entry, entries)
        if ((*entry)->served && (*entry)->layer_count > 1)
            inquire(json, registry, *entry);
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
