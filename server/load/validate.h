/* Tries edits out on a registry, before a plugin's write makes them real. */
#pragma once

#include "store/registry.h"

/* Refuses if an asset of an added source would fail, or, unless forced, if there would be an error
 * anywhere that there is not now.  `after` gets a reference to the outcome. */
bool validate_edits(const struct registry *before, const struct edits *edits, bool is_forced,
                    const struct registry **after, struct error *error);
