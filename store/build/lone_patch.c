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

static void check_definition(const struct registry *registry, const struct definition *definition,
                             asset_id_list *mentions, problem_list *problems)
{
    struct merge merge = { 0 };
    struct layer found = { .definition = definition_ref(definition) };
    merge_run(&merge, definition, (struct inheritance){ 0 });
    references_check(registry, &merge, &found, false);
    check_parent(registry, &found);
    list_each (problem, &found.problems)
        (*problem)->only_reports = true;
    problem_list_append(problems, &found.problems);
    list_each (id, &found.mentions)
        list_add(mentions, shared_ref(*id));
    layer_clear(&found);
    for (size_t i = 0; i < merge.real_children.count; i++)
        if (merge.real_children.items[i])
            check_definition(registry, &definition->children[i], mentions, problems);
    merge_clear(&merge);
}

void lone_patch_check(const struct registry *registry, const struct patch_target *target,
                      struct text file, asset_id_list *mentions, problem_list *problems)
{
    const struct patch_alone *alone = target ? table_find(&target->alone, file) : NULL;
    if (alone)
        check_definition(registry, alone->source->definitions, mentions, problems);
}
