/* Evaluating a layer that is a patch. Its parent is the value below it. */
#include "codecs/asset/patch.h"
#include "store/build/evaluate.h"
#include "store/origins.h"

static void note_absent_target(struct layer *layer)
{
    const struct definition *patch = layer->definition;
    struct problem *note = definition_problem(patch, PROBLEM_PATCH_SKIPPED, NULL, NULL,
                                              "skipped, because there is no %s \"%s\" to patch",
                                              patch->type->name, patch->key);
    note->wanted = xstrdup(patch->key);
    note->wanted_store = xstrdup(patch->type->name);
    layer_add_problem(layer, note);
}

bool patching_skip(const struct evaluation *evaluation)
{
    struct layer *layer = evaluation->layer;
    const struct definition *patch = layer->definition;
    const struct layer *base = layer_base(evaluation->entry, evaluation->parent);
    struct text unmet =
        patch->container ? NO_TEXT
                         : patch_unmet_clause(definition_body(patch), evaluation->registry->packs);
    if (unmet.data) {
        layer_add_problem(layer,
                          definition_problem(patch, PROBLEM_PATCH_SKIPPED, unmet.data, NULL,
                                             "skipped, because its requirement %.*s is not met",
                                             TEXT_SHOWN(unmet)));
        layer_withdraw(layer, NULL);
    } else if (!base && (evaluation->parent_failure || !definition_defines(patch))) {
        if (!evaluation->parent_failure && !patch->container && !source_failure(patch->source))
            note_absent_target(layer);
        layer_withdraw(layer, evaluation->parent_failure);
    } else if (base && patch->is_generated && !base->resolved.definition->is_generated) {
        /* A file has taken the place of the generated asset. */
        layer_withdraw(layer, NULL);
    }
    return layer->state == LAYER_ABSENT;
}

static bool has_inline(const void *context, const struct definition *child)
{
    const struct evaluation *evaluation = context;
    const struct layer *base = layer_base(evaluation->entry, evaluation->parent);
    const struct entry *inner = registry_find(evaluation->registry, child->id);
    if (!base || layer_is_patch(base))
        return false;
    struct layer_range candidates = entry_layers_in_place(inner, base->resolved.definition->source);
    list_each (candidate, &candidates)
        if ((*candidate)->definition->container &&
            resolved_contains(&base->resolved, (*candidate)->definition))
            return true;
    return false;
}

void patching_run(const struct evaluation *evaluation)
{
    const struct definition *patch = evaluation->layer->definition;
    struct text below =
        evaluation->parent ? blob_text(evaluation->parent->resolved.value) : NO_TEXT;
    if (patch->is_generated)
        patch_regenerate(evaluation->merge, patch,
                         blob_text(evaluation->container->resolved.value));
    else
        patch_run(evaluation->merge, patch,
                  &(struct value_to_patch){ below, has_inline, evaluation });
}
