/* Inheriting copies: a parent of 8 MB and a thousand children of 20 bytes come to 8 GB. So all
 * values that have a parent share limits.inherited_bytes. Outsized ones, which are large or one of
 * many in a file, share an eighth of that, and cannot crowd the others out. Defaults are
 * copies too, so typed values count in the same way. */
#pragma once

#include "store/build/draft.h"

/* What is left during a build. Its threads take from it as they come. */
struct budget {
    size_t limit;
    atomic_size_t used[VALUE_CLASS_COUNT];
    _Atomic(struct problem *) refusal; /* One for all that do not fit. Borrowed from a layer. */
};

/* The values that the drafts replace are given back first. */
void budget_init(struct budget *budget, const struct registry *next, const draft_list *drafts);

/* Both return NULL if a value of this size fits, and otherwise the cause for the layer to fail. */
const struct problem *budget_check(struct budget *budget, struct layer *layer, size_t bytes);
const struct problem *budget_take(struct budget *budget, struct layer *layer, size_t bytes);

/* The same for one more patch on `below`. Each keeps the whole value, so patches that each add to
 * it cost their number squared. Past a thousand, those of one key count as outsized on their own.
 */
const struct problem *budget_check_patch(const struct budget *budget, struct layer *layer,
                                         const struct resolved *below);

/* For a copy that takes no lasting room, as when its asset fails. An outsized one counts for the
 * rest of the build, so that the time for such copies is bounded too. */
void budget_spend(struct budget *budget, const struct layer *layer, size_t bytes);

/* Adds an entry's values to the totals, or with a `change` of -1 takes them off. */
void budget_count(size_t totals[VALUE_CLASS_COUNT], const struct entry *entry, int change);
