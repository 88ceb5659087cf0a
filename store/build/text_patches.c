/* The layers of a patch of text and of its target. The result has a layer of its own, with the
 * value, so these two only hold problems. */
#include "store/build/evaluate.h"
#include "store/build/lone_patch.h"
#include "store/patches/patchwork.h"

static void decide_patch(const struct registry *registry, struct layer *layer)
{
    const struct source *source = layer->definition->source;
    const struct patch_outcome *outcome = patchwork_outcome_of(registry, source);
    if (outcome)
        layer_append_problems(layer, &outcome->problems);
    lone_patch_check(registry, patchwork_find(registry, layer->definition->id),
                     text_of(source->file), layer);
    layer_withdraw(layer, NULL);
}

bool text_patches_decide(const struct registry *registry, struct layer *layer)
{
    const struct source *source = layer->definition->source;
    if (source->patches_text) {
        decide_patch(registry, layer);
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
