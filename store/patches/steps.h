/* A patched layer taken apart, for questions about who changed what. A build keeps only the result,
 * so the patches are applied again, one by one.
 *
 *     layer   Rod as Rod.json, a/Rod.patch and b/Rod.patch make it
 *     steps   Rod as Rod.json makes it; with a's patch; with b's too
 *
 * The `definition` of each step after the file's own is its patch's, and the `resolved` one is the
 * text so far. */
#pragma once

#include "store/origins.h"

/* Owns the steps. Starts zeroed. */
struct patch_steps {
    struct table by_target;
    LIST(struct layer *) layers;
};

/* Adds the steps in which the layer's asset exists, first to last. Adds only the layer itself if it
 * is not patched, keeps a former value, or has too many patches to go through again. */
void patch_steps_list(struct patch_steps *steps, const struct registry *registry,
                      const struct layer *layer, layer_list *out);
void patch_steps_clear(struct patch_steps *steps);
