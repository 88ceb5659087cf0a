/* What the game makes of a manifest. assetd ignores a member that it cannot understand, where the
 * game skips the whole mod. */
#pragma once

#include "packs/manifest.h"

/* `is_built` says that no build will come to fill in a placeholder such as "${version}". */
void manifest_judge(const struct manifest *manifest, bool is_built, problem_list *findings);
