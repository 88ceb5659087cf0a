/* A patch whose target is only outlined, or absent under `partial`, builds no asset. The keys and
 * files that it names can still be looked for. */
#pragma once

#include "store/patches/patchwork.h"

/* Adds to `layer` a mention of all that the patch in `file` names, and a problem for each that is
 * missing. Does nothing if the target, which may be NULL, has no such patch. */
void lone_patch_check(const struct registry *registry, const struct patch_target *target,
                      struct text file, struct layer *layer);
