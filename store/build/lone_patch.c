#include "store/build/lone_patch.h"

#include "codecs/game/outline.h"
#include "store/build/evaluate.h"
#include "store/build/references.h"

/* `found` is a layer of the definition that gathers what is missing. */
static void check_parent(const struct registry *registry, struct layer *found)
{
    const struct definition *definition = found->definition;
    struct asset_id *parent =
        definition->parent_is_implied ? NULL : definition_parent_id(definition);
    if (!parent)
        return;
    layer_reserve_mentions(found, 1);
    layer_add_mention(found, parent);
    if (!entry_is_defined(registry_find(registry, parent)) &&
        !outline_has_key(registry->rules->outline, definition->type, text_of(parent->key))) {
        struct problem *problem = describe_unknown_parent(registry->rules, definition);
        problem->field = xstrdup("Parent");
        layer_add_problem(found, problem);
    }
}

static void check_definition(const struct registry *registry, const struct definition *definition,
                             struct layer *layer)
{
    struct merge merge = { 0 };
    struct layer found = { .definition = definition_ref(definition) };
    merge_run(&merge, definition, (struct inheritance){ 0 });
    references_check(registry, &merge, &found, false);
    check_parent(registry, &found);
    list_each (problem, layer_problems(&found))
        (*problem)->only_reports = true;
    layer_append_problems(layer, layer_problems(&found));
    layer_reserve_mentions(layer, layer_mentions(&found)->count);
    list_each (id, layer_mentions(&found))
        layer_add_mention(layer, shared_ref(*id));
    layer_clear(&found);
    for (size_t i = 0; i < merge.real_children.count; i++)
        if (merge.real_children.items[i])
            check_definition(registry, &definition->children[i], layer);
    merge_clear(&merge);
}

void lone_patch_check(const struct registry *registry, const struct patch_target *target,
                      struct text file, struct layer *layer)
{
    const struct patch_alone *alone = target ? table_find(&target->alone, file) : NULL;
    if (alone)
        check_definition(registry, alone->source->definitions, layer);
}
