/* The problems of a registry, wherever they are kept: with packs, layers or verdicts. Those whose
 * code is turned off are left out of every list and count. */
#pragma once

#include "store/registry.h"

/* In no order. A near miss takes the place of the excused problem that it is about. */
void problems_list_all(problem_view *view, const struct registry *registry);

void problems_view(problem_view *view, const struct ruleset *rules, const problem_list *problems);
/* Adds those of `after` that `before` lacks, even on another line. Sorts `before`. */
void problems_add_news(problem_view *news, problem_view *before, const problem_view *after);

/* Keeps the registry's counts in step. `change` is 1 or -1. */
void problems_count(struct registry *registry, const problem_list *problems, int change);
/* For new rules, which may turn other codes off. */
void problems_recount(struct registry *registry);
