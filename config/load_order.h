#pragma once

#include "codecs/model/ruleset.h"

/* Sets rules->load_order: again and again, the first declared store that waits for no other. On a
 * cycle, the error names every store that is left and what it waits for. */
bool load_order_sort(struct ruleset *rules, struct error *error);
