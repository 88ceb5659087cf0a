/* The layers of a patch of text and of its target. The result has a layer of its own, with the
 * value, so these two only hold problems. */
#include "codecs/game/outline.h"
#include "store/build/evaluate.h"
#include "store/build/references.h"
#include "store/patches/patchwork.h"

/* `found` is a layer of the definition that gathers what is missing. */
static void check_parent(const struct registry *registry, struct layer *found)
{
    const struct definition *definition = found->definition;
    struct asset_id *parent =
        definition->parent_is_implied ? NULL : definition_parent_id(definition);
    if (!parent)
        return;
    size_t count = ++found->mentions.count;
    found->mentions.items = xrealloc(found->mentions.items, count * sizeof *found->mentions.items);
    found->mentions.items[count - 1] = parent;
    if (!entry_is_defined(registry_find(registry, parent)) &&
        !outline_has_key(registry->rules->outline, definition->type, text_of(parent->key))) {
        struct problem *problem = describe_unknown_parent(registry->rules, definition);
        problem->field = xstrdup("Parent");
        list_add(&found->problems, problem);
    }
}

typedef LIST(const struct asset_id *) id_list;

/* Adds what a part of a patch names to `mentions`, and what of it is missing to the layer. */
static void check_alone(const struct registry *registry, struct merge *merge, struct layer *layer,
                        const struct definition *definition, id_list *mentions)
{
    struct layer found = { .definition = definition_ref(definition) };
    merge_run(merge, definition, (struct inheritance){ 0 });
    references_check(registry, merge, &found, false);
    check_parent(registry, &found);
    problem_list_append(&layer->problems, &found.problems);
    list_each (id, &found.mentions)
        list_add(mentions, shared_ref(*id));
    layer_clear(&found);

    LIST(const struct definition *) children = { 0 };
    for (size_t i = 0; i < merge->real_children.count; i++)
        if (merge->real_children.items[i])
            list_add(&children, &definition->children[i]);
    list_each (child, &children)
        check_alone(registry, merge, layer, *child, mentions);
    list_clear(&children);
}

static void decide_patch(const struct registry *registry, struct merge *merge, struct layer *layer)
{
    const struct patch_outcome *outcome = patchwork_outcome_of(registry, layer->definition->source);
    if (outcome)
        problem_list_append(&layer->problems, &outcome->problems);
    if (outcome && outcome->alone && !source_failure(outcome->alone)) {
        id_list mentions = { 0 };
        size_t known = layer->problems.count;
        check_alone(registry, merge, layer, outcome->alone->definitions, &mentions);
        /* No asset is built here that could fail for them. */
        for (size_t i = known; i < layer->problems.count; i++)
            layer->problems.items[i]->only_reports = true;
        layer->mentions.items = mentions.items;
        layer->mentions.count = mentions.count;
    }
    layer_withdraw(layer, NULL);
}

bool text_patches_decide(const struct registry *registry, struct merge *merge, struct layer *layer)
{
    const struct source *source = layer->definition->source;
    if (source->patches_text) {
        decide_patch(registry, merge, layer);
    } else if (!patchwork_result_of(registry, source)) {
        return false;
    } else if (source_failure(source)) {
        resolved_clear(&layer->resolved);
        layer_fail(layer, source_failure(source), registry->rules);
    } else {
        layer_withdraw(layer, NULL);
    }
    return true;
}
