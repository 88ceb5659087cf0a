/* Patches that set some places of a value and leave all others to the layers below.
 *
 *     .Drops[1].N = 3     {"Drops~":[{},{"N":3}]}
 *     .Sound = null       {"Sound":{"$Set":null}}
 *
 * Where a patch cannot reach a place alone, as in an array of arrays, it sets what is around it. */
#pragma once

#include "codecs/json/steps.h"

/* `value` is the whole as it is to be, and `old` what its place has now. Where an object replaces
 * an object, only the members that differ are set. */
void overwrite_make(struct buffer *out, const path_steps *steps, struct text value,
                    struct text old);
/* One such patch that does what both do, and has this $Priority. `older` may be none. */
void overwrite_combine(struct buffer *out, struct text older, struct text newer, struct text value,
                       int64_t priority);
