/* A change set in words, for the log. */
#pragma once

#include "store/change_set.h"

/* What changed, what failed and how long it took, on one line. */
void summary_write(struct buffer *out, const struct change_set *changes, double milliseconds);

/* A line for each of the first few new problems. */
void summary_list_problems(string_list *lines, const struct change_set *changes);

/* "2 errors, 1 warning", or "no problems". */
void summary_write_counts(struct buffer *out, const size_t counts[SEVERITY_COUNT]);
