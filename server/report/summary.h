/* A change set in words, for the log. */
#pragma once

#include "config/config.h"
#include "store/build/change_set.h"

/* What changed, what failed and how long it took, on one line. */
void summary_write(struct buffer *out, const struct change_set *changes, double milliseconds);
/* The same for a change that is held. */
void summary_write_held(struct buffer *out, const struct change_set *changes);

/* A line for each of the first few new problems. */
void summary_list_problems(string_list *lines, const struct config *config,
                           const struct change_set *changes);

/* "2 errors, 1 warning", or "no problems". */
void summary_write_counts(struct buffer *out, const size_t counts[SEVERITY_COUNT]);

/* Above this many, what an absent base game explains is only counted. */
enum {
    MISSING_WORTH_LISTING = 20
};

/* How many things are missing, if it looks as if the base game is, and `partial` is off. Otherwise
 * 0. */
size_t summary_count_if_base_absent(const struct config *config, const struct registry *registry);
void summary_write_base_absent(struct buffer *out, size_t missing);

/* Whether an absent base game could be all that is behind a problem. */
bool summary_base_explains(const struct problem *problem);
