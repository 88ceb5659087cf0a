/* Additions to tables of sets, put off so that each set is visited once. To add a start's million
 * members one by one would wait for memory several times for each.
 *
 * It pays while members come in order of name. Until the batch is applied, a member that it holds
 * must not be removed from the same set. A zeroed batch is empty. */
#pragma once

#include "store/sets.h"

struct set_batch {
    LIST(struct pending_set) sets;
    LIST(struct pending_member) members;
    uint32_t *slots; /* A flat hash table of the numbers of sets, from 1. */
    size_t slot_count;
    const struct item *last_member;
};

/* As sets_add. Both items must live until the batch is applied. */
void set_batch_add(struct set_batch *batch, struct table *sets, const struct item *name,
                   const struct item *member);
/* Returns false, and adds nothing, unless the batch has that set already. `name` may be a probe. */
bool set_batch_add_to_known(struct set_batch *batch, struct table *sets, const struct item *name,
                            const struct item *member);
/* For a set that will soon be added to. */
void set_batch_prefetch(const struct set_batch *batch, const struct table *sets,
                        const struct item *name);
/* Leaves it empty. */
void set_batch_apply(struct set_batch *batch);
