/* Checks a resolved value against its store's schema, or as a scene, and places each violation
 * where the value was written, which may be in a parent's file. */
#pragma once

#include "store/build/evaluate.h"

/* Adds to the layer's problems, and returns the first error. Without `is_whole`, a parent is
 * missing that may have had the members that are. */
const struct problem *conformance_check(const struct evaluation *evaluation, bool is_whole);
