/* A layer's edit is how it differs from the one below. It is lost if the served value no longer has
 * it. Overriding the base game is what mods are for, so the lowest pack has no edits. */
#include "codecs/json/compare.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "store/patches/steps.h"
#include "store/questions/finder.h"
#include "store/questions/leaves.h"
#include "store/questions/questions.h"

enum {
    MAX_PER_ASSET = 1000
};

struct query {
    struct buffer *json;
    const struct registry *registry;
    const struct entry *entry;
    layer_list layers; /* Those with a value, lowest first. */
    size_t editor;
    size_t found;
    struct finder finder;
};

typedef LIST(uint64_t) hash_list;

/* Of one field. */
struct edit {
    struct text after;
    /* Of an array: the hashes of elements. */
    hash_list added;
    hash_list removed;
};

static void list_lacking(struct query *query, hash_list *out, struct text array, struct text other)
{
    for (struct json_cursor element = json_enter(array);
         !element.in_object && json_step(&element);) {
        uint64_t hash = json_hash(element.value);
        if (!finder_has_element(&query->finder, other, hash))
            list_add(out, hash);
    }
}

static bool edit_stands(struct query *query, const struct edit *edit, struct text now)
{
    struct text after = edit->after;
    if (!is_json_array(after) || !is_json_array(now))
        return json_equivalent(after, now) ||
               (is_json_object(after) && after.length == 2 && is_json_object(now));
    /* Two packs that add to one list are not in conflict while each one's elements are there. */
    list_each (hash, &edit->added)
        if (!finder_has_element(&query->finder, now, *hash))
            return false;
    list_each (hash, &edit->removed)
        if (finder_has_element(&query->finder, now, *hash))
            return false;
    return true;
}

static struct text value_in(struct query *query, size_t number, const path_steps *steps)
{
    return finder_follow(&query->finder, blob_text(query->layers.items[number]->resolved.value),
                         steps);
}

static void put_side(struct query *query, const char *name, size_t number, const path_steps *steps)
{
    struct text unused;
    struct text value = value_in(query, number, steps);
    const struct definition *definition = query->layers.items[number]->resolved.definition;
    const char *at = finder_find_own(&query->finder, definition, steps, &unused).data;
    /* What a patch of text deleted has no token in the result. */
    if (!at && query->layers.items[number]->definition->source->patches_text)
        definition = query->layers.items[number]->definition;
    json_open(query->json, name, '{');
    finder_put_place(&query->finder, query->json, definition, at);
    if (value.data)
        json_put_json(query->json, "value", value);
    buffer_add_char(query->json, '}');
}

/* A covered layer still generates its assets, so an item's recipe outlasts its field. */
static void put_survivor(struct query *query, const path_steps *steps)
{
    struct text unused;
    const struct definition *editor = query->layers.items[query->editor]->resolved.definition;
    const char *at = finder_find_own(&query->finder, editor, steps, &unused).data;
    for (uint32_t i = 0; at && i < editor->child_count; i++) {
        const struct definition *child = &editor->children[i];
        struct text body = child->is_generated ? definition_body(child) : NO_TEXT;
        const struct entry *entry = body.data && at >= body.data && at < text_end(body)
                                        ? registry_find(query->registry, child->id)
                                        : NULL;
        if (!entry || !entry->served ||
            !text_equal(definition_body(entry_base(entry)->resolved.definition), body))
            continue;
        char *address = entry_address(entry);
        json_put_string(query->json, "served_as", address);
        free(address);
        return;
    }
}

static bool builds_on_layer_below(const struct layer *layer)
{
    return layer_is_patch(layer) || layer->resolved.definition->parent_kind == PARENT_SUPER;
}

static void judge_edit(struct query *query, const path_steps *steps, const struct edit *edit)
{
    const struct layer *editor = query->layers.items[query->editor];
    if (edit_stands(query, edit, finder_follow(&query->finder, entry_written(query->entry), steps)))
        return;
    /* A copy of the lowest file repeats what it does not mean to change. */
    if (query->editor && !builds_on_layer_below(editor) &&
        json_equivalent(edit->after, value_in(query, 0, steps)))
        return;
    size_t winner = query->editor + 1;
    while (edit_stands(query, edit, value_in(query, winner, steps)))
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
    put_side(query, "lost", query->editor, steps);
    put_side(query, "winner", winner, steps);
    put_survivor(query, steps);
    buffer_add_char(query->json, '}');
    free(address);
}

static void on_difference(void *context, const path_steps *steps, struct text before,
                          struct text after)
{
    struct query *query = context;
    if (query->found >= MAX_PER_ASSET)
        return;
    struct edit edit = { .after = after };
    if (is_json_array(after)) {
        list_lacking(query, &edit.added, after, before);
        list_lacking(query, &edit.removed, before, after);
    }
    judge_edit(query, steps, &edit);
    list_clear(&edit.added);
    list_clear(&edit.removed);
}

bool pack_is_a_mod(const struct registry *registry, const struct pack_info *pack)
{
    const struct ruleset *rules = registry->rules;
    return pack && (pack->rank > 1 || rules->partial ||
                    (rules->outline && !text_equal(pack->item.name, TEXT(GAME_PACK))));
}

static void run_query(struct buffer *json, const struct registry *registry,
                      struct patch_steps *patches, const struct entry *entry)
{
    struct query query = { json, registry, entry };
    path_steps steps = { 0 };
    for (uint32_t i = 0; i < entry->layer_count; i++)
        if (entry->layers[i].resolved.value && entry->layers[i].definition->source->file)
            patch_steps_list(patches, registry, &entry->layers[i], &query.layers);
    for (; query.editor + 1 < query.layers.count; query.editor++) {
        const struct layer *editor = query.layers.items[query.editor];
        if (query.editor ||
            pack_is_a_mod(registry, pack_order_find(registry->packs, layer_pack(editor))))
            leaves_compare(&steps,
                           query.editor ? value_in(&query, query.editor - 1, &steps) : NO_TEXT,
                           blob_text(editor->resolved.value), on_difference, &query);
    }
    list_clear(&steps);
    list_clear(&query.layers);
    finder_clear(&query.finder);
}

void put_conflicts(struct buffer *json, const struct registry *registry, const entry_list *entries)
{
    struct patch_steps patches = { 0 };
    list_each (entry, entries)
        if ((*entry)->served &&
            ((*entry)->layer_count > 1 || (*entry)->served->definition->source->extras->patched))
            run_query(json, registry, &patches, *entry);
    patch_steps_clear(&patches);
}
