/* The forms of what `check` prints, besides JSON. */
#pragma once

#include "config/config.h"
#include "store/questions/report.h"
#include "store/registry.h"

struct check_style {
    bool verbose;
    bool has_colour;
};

/* What `check` prints for people: each problem with its source line, and the totals. Unless
 * verbose, it only counts what `partial` excuses, what an absent base game explains, and long runs
 * of one note. */
void check_write_text(struct buffer *out, const struct config *config,
                      const struct registry *registry, struct check_style style);

/* How many of the warnings `partial` excuses. */
size_t check_count_excused(const struct registry *registry);

/* How many problems have a code that is turned off. */
size_t check_count_ignored(const struct registry *registry);

/* SARIF 2.1.0, which code hosts show beside the lines of a change. */
void sarif_write(struct buffer *out, const struct config *config, const struct report *report);
