/* Evaluating a layer that is a patch. Its parent is the value below it. */
#pragma once

#include "store/build/evaluate.h"

/* Withdraws the layer if the patch does not apply, with a note that says why. Returns whether it
 * did. */
bool patching_skip(const struct evaluation *evaluation);

/* Leaves the result in the evaluation's merge. */
void patching_run(const struct evaluation *evaluation);
