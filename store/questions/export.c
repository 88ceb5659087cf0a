/* A served asset as a file again.
 *
 *     served   {"Hard":1,"States":{"Open":"*Door_States_Open"}}
 *     export   {"Parent":"Plank","Hard":1,"States":{"Open":{"Hard":1,"Solid":false,...}}}
 *
 * It is the whole value, with its Parent, and with each inline asset of its own put back in its
 * field and exported likewise. Inherited ones stay keys. Loading it in place of the asset changes
 * no value. */
#include "codecs/fields/match.h"
#include "codecs/json/members.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "store/patches/steps.h"
#include "store/questions/questions.h"

struct exporter {
    struct buffer *out;
    const struct registry *registry;
    size_t max_length;
    bool is_unpatched; /* The asset is taken as it was before its patches, and has no layers. */
    field_stack stack;
    json_entry_list entries;
};

/* One place in an asset: its value, and what the asset's own text has there, if anything. */
struct spot {
    const struct resolved *asset;
    struct field_match match;
    struct text value;
    struct text own;
};

static void write_asset(struct exporter *exporter, const struct resolved *asset);
static void write_spot(struct exporter *exporter, struct spot spot);

static const struct definition *find_real_child(const struct spot *spot)
{
    size_t count = 0;
    const struct definition *child =
        is_json_object(spot->own)
            ? definition_children_at(spot->asset->definition, spot->own.data, &count)
            : NULL;
    for (; count; count--, child++)
        if (resolved_contains(spot->asset, child))
            return child;
    return NULL;
}

static bool is_in_writable_pack(const struct exporter *exporter,
                                const struct definition *definition)
{
    const struct pack_info *pack =
        pack_order_find(exporter->registry->packs, blob_text(definition->source->pack));
    return pack && pack->is_writable;
}

static void write_child(struct exporter *exporter, const struct spot *spot,
                        const struct definition *child)
{
    const struct entry *entry = registry_find(exporter->registry, child->id);
    const struct layer *layer =
        entry ? entry_pack_layer(entry, blob_text(child->source->pack)) : NULL;
    bool is_own_layer = layer && layer->resolved.definition == child;
    bool is_covered = entry && entry_base(entry) && entry_base(entry)->resolved.definition != child;
    /* It can only be put into another pack, where a copy would cover the value that is served. */
    if (is_covered && (!is_own_layer || !is_in_writable_pack(exporter, child)))
        buffer_add(exporter->out, spot->value);
    else if (is_own_layer && layer->state == LAYER_GOOD)
        write_asset(exporter, &layer->resolved);
    else
        buffer_add(exporter->out, spot->own);
}

/* Made its own, an inherited object would generate a new asset. Left out, it is inherited again. */
static bool would_generate(const struct spot *spot)
{
    return !spot->own.data && is_json_object(spot->value) && field_match_generator(spot->match);
}

static void write_members(struct exporter *exporter, struct spot object)
{
    struct json_members own =
        json_members_push(&exporter->entries, is_json_object(object.own) ? object.own : NO_TEXT);
    if (field_match_has_conditions(object.match))
        object.match =
            field_match_type(object.match, json_member(object.value, TEXT("Type")), false);
    for (struct json_cursor member = json_enter(object.value); json_step(&member);) {
        const struct json_entry *given = json_members_find(own, member.name);
        struct spot inner = { object.asset, field_match_member(object.match, member.name),
                              member.value, given ? given->value : NO_TEXT };
        if (!would_generate(&inner)) {
            json_put_escaped(exporter->out, member.name);
            write_spot(exporter, inner);
        }
        field_match_drop(inner.match);
    }
    json_members_pop(own);
}

static void write_elements(struct exporter *exporter, struct spot array)
{
    struct json_cursor own = json_enter(array.own);
    for (struct json_cursor element = json_enter(array.value);
         json_step(&element) && json_step(&own);) {
        struct spot inner = { array.asset, field_match_element(array.match), element.value,
                              own.value };
        json_put(exporter->out, NULL);
        write_spot(exporter, inner);
        field_match_drop(inner.match);
    }
}

static void write_spot(struct exporter *exporter, struct spot spot)
{
    const struct definition *child = find_real_child(&spot);
    bool has_parts =
        is_json_object(spot.value) || (is_json_array(spot.value) && is_json_array(spot.own));
    if (exporter->out->length > exporter->max_length)
        return;
    if (child && (child->is_generated || exporter->is_unpatched)) {
        buffer_add(exporter->out, spot.own);
    } else if (child) {
        write_child(exporter, &spot, child);
    } else if (!spot.match.count || !has_parts) {
        buffer_add(exporter->out, spot.value);
    } else {
        buffer_add_char(exporter->out, spot.value.data[0]);
        (is_json_object(spot.value) ? write_members : write_elements)(exporter, spot);
        buffer_add_char(exporter->out, spot.value.data[spot.value.length - 1]);
    }
}

static void write_asset(struct exporter *exporter, const struct resolved *asset)
{
    const struct definition *definition = asset->definition;
    struct text parent = json_member(definition_body(definition), TEXT("Parent"));
    struct field_match root = field_match_root(&exporter->stack, &definition->type->fields);
    buffer_add_char(exporter->out, '{');
    if (parent.data)
        json_put_json(exporter->out, "Parent", parent);
    write_members(exporter, (struct spot){ asset, root, blob_text(asset->value),
                                           definition_body(definition) });
    buffer_add_char(exporter->out, '}');
    field_match_drop(root);
}

void export_write(struct buffer *out, const struct registry *registry, const struct layer *layer,
                  size_t max_length)
{
    struct exporter exporter = { out, registry, max_length };
    /* Put back, it would otherwise be patched twice. */
    struct patch_steps all = { 0 };
    layer_list steps = { 0 };
    patch_steps_list(&all, registry, layer, &steps);
    exporter.is_unpatched = steps.count > 1 && !layer_is_patch(steps.items[0]);
    write_asset(&exporter, &(exporter.is_unpatched ? steps.items[0] : layer)->resolved);
    list_clear(&steps);
    patch_steps_clear(&all);
    list_clear(&exporter.stack);
    list_clear(&exporter.entries);
}
