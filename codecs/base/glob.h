/* Patterns as Redis writes them: `*`, `?`, `[a-c]`, `[^a-c]`, and `\` before a literal. */
#pragma once

#include "codecs/base/text.h"

/* Compares bytes. At worst, it reads the pattern once for each distinct byte of the name, and the
 * name once for each 64 elements of the pattern. */
bool glob_match(struct text pattern, struct text name);
