/* The problems of a registry, wherever they are kept: with packs, layers or verdicts. Those whose
 * code is turned off are left out of reports and counts, but a write is judged by all. */
#pragma once

#include "store/registry.h"

/* In no order, as they are reported. Returns how many more are turned off. */
size_t problems_list_all(problem_view *view, const struct registry *registry);

void problems_view(problem_view *view, const problem_list *problems);
/* Drops those that are turned off, and puts each near miss in the place of the problem that it is
 * about. */
void problems_prepare(problem_view *view, const struct registry *registry);
/* The near miss that stands in for a problem, or else that problem. */
const struct problem *problem_as_reported(const struct registry *registry,
                                          const struct problem *problem);
/* The order of a verdict's near misses. Zero for one and the problem that it is about. */
int problems_compare_subjects(const void *a, const void *b);

/* Adds those of `after` that `before` lacks, even on another line. Sorts `before`. */
void problems_add_news(problem_view *news, problem_view *before, const problem_view *after);

/* Keeps the registry's counts in step. `change` is 1 or -1. */
void problems_count(struct registry *registry, const problem_list *problems, int change);
/* For new rules, which may turn other codes off. */
void problems_recount(struct registry *registry);
