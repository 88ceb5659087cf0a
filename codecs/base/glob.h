/* Patterns as Redis writes them: `*`, `?`, `[a-c]`, `[^a-c]`, and `\` before a literal. */
#pragma once

#include "codecs/base/text.h"

/* Compares bytes. Takes time at most in proportion to the product of the two lengths. */
bool glob_match(struct text pattern, struct text name);
