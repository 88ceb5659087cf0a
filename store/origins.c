#include "store/origins.h"

#include "codecs/asset/operators.h"
#include "codecs/json/scan.h"

const struct layer *layer_base(const struct entry *entry, const struct layer *layer)
{
    return layer ? &entry->layers[layer->base] : NULL;
}

static const struct layer *top_value(const struct entry *entry)
{
    return entry ? entry_value_below(entry, entry->layers + entry->layer_count) : NULL;
}

const struct layer *layer_container(const struct registry *registry, const struct layer *layer)
{
    const struct entry *outer = registry_find(registry, layer->resolved.definition->container->id);
    const struct layer *container = entry_pack_layer(outer, layer_pack(layer));
    return entry_has_patches(outer) && layer_base(outer, top_value(outer)) == container
               ? top_value(outer)
               : container;
}

const struct layer *layer_parent_for(const struct registry *registry, const struct layer *layer,
                                     const struct definition *definition)
{
    if (definition->parent_kind == PARENT_KEY)
        return top_value(registry_find_parent(registry, definition));
    if (definition->parent_kind == PARENT_CONTAINER)
        return layer->definition->container ? layer_container(registry, layer) : NULL;
    return definition->parent_kind == PARENT_SUPER || definition_is_patch(definition)
               ? entry_value_below(registry_find(registry, definition->id), layer)
               : NULL;
}

static const struct layer *parent_layer(const struct registry *registry, const struct layer *layer)
{
    /* What a kept value was built on has moved on since. */
    return layer->state == LAYER_GOOD && layer->resolved.has_parent
               ? layer_parent_for(registry, layer, layer->resolved.definition)
               : NULL;
}

const struct definition *definition_as_written(const struct definition *definition)
{
    const struct patched *patched = definition->source->extras->patched;
    const struct definition *written =
        patched && patched->good ? source_find_counterpart(patched->good, definition) : NULL;
    return written ? written : definition;
}

void origins_list(layer_list *list, const struct registry *registry, const struct layer *layer)
{
    for (; layer && layer->resolved.value; layer = parent_layer(registry, layer))
        list_add(list, layer);
}

struct text origin_follow(const struct definition *definition, struct text own,
                          struct path_step step, struct text *name)
{
    struct text found = NO_TEXT;
    *name = NO_TEXT;
    if (definition_is_patch(definition) && json_member(own, PATCH_EXACT).data)
        own = json_member(own, PATCH_EXACT);
    if (!step.name.data)
        return json_follow_step(own, step);
    for (struct json_cursor member = json_enter(own); member.in_object && json_step(&member);) {
        struct text bare = member.name;
        if (definition_is_patch(definition))
            patch_take_operator(&bare);
        if (text_equal(bare, step.name)) {
            found = member.value;
            *name = member.name;
        }
    }
    return found;
}

const struct source *layer_own_file(const struct layer *layer)
{
    const struct source *source = layer->definition->source;
    if (layer->definition->container)
        return NULL;
    return source->extras->patched ? source->extras->patched->target : source;
}
