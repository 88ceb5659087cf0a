/* What a review needs to know of patches of text. They are applied, and their own problems found,
 * by the build. */
#pragma once

#include "store/checks/check.h"
#include "store/origins.h"

typedef LIST(const struct patch_target *) target_list;

/* Of the file's own key, or of those that it names. For the caller to clear. */
target_list check_list_targets(struct check *check);

/* The one for the same key in the result that its file went into, or else the same. */
const struct definition *check_patched_definition(struct check *check,
                                                  const struct definition *definition);

/* Adds the layers of each result that the file went into, as a target or as a patch, and a patch's
 * own. Their problems may lie in any of the files that went in. */
void check_list_results(struct check *check, layer_list *out);

/* Notes a gap if the file patches or imports something whose content is not here. */
void check_patch_coverage(struct check *check);
