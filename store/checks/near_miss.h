/* Without the base game, most missing names are its. A near miss is one that the loaded packs give
 * reason to think their own: Ruby_Bsae beside Ruby_Base, or Ruby where the mod still translates
 * Ruby and has renamed it. */
#pragma once

#include "store/checks/check.h"

/* NULL unless the missing name of `problem` is a near miss. Otherwise a new problem that says so,
 * and is not excused. */
struct problem *near_miss_of(struct check *check, const struct problem *problem);

/* Looks at all that the build and the other checks found missing in the file. */
void check_near_misses(struct check *check);
