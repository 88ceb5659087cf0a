/* Finds a scene that is a sub-scene of itself. It follows what the top file of each scene says, and
 * not what they resolve to, so the outcome does not depend on the order of resolving. A cycle that
 * only inheritance or a patch closes is found when the scene is expanded. */
#pragma once

#include "store/registry.h"

/* Adds the problem to the layer and returns it, if there is one. Any other asset has none. */
const struct problem *sub_scenes_check(const struct registry *registry, const struct entry *entry,
                                       struct layer *layer);
