#pragma once

#include "store/registry.h"

/* What `check` prints for people: a line for each problem, a count for each store of what `partial`
 * excuses, and the totals. With `verbose`, the excused problems get their lines too. */
void check_write_text(struct buffer *out, const struct registry *registry, bool verbose);
