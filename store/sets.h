/* A table of sets, for looking things up backwards: from a tag to the entries that carry it, or
 * from a key to those that depend on it. A set that becomes empty goes. */
#pragma once

#include "codecs/base/sorted_set.h"

struct set {
    struct item item;
    const struct item *name; /* Owns the name's bytes. */
    struct sorted_set members;
};

/* Returns the set's own item for `name`, so that callers can share one copy. */
const struct item *sets_add(struct table *sets, const struct item *name, const void *member);
/* As sorted_set_adopt_sorted, for at least one member. */
void sets_adopt_sorted(struct table *sets, const struct item *name, void **members, size_t count);
/* Returns false if there is no such set. `name` may be a probe. */
bool sets_add_to_existing(struct table *sets, const struct item *name, const void *member);
void sets_remove(struct table *sets, const struct item *name, const struct item *member);

/* Borrowed. Empty for an unknown name. */
const struct sorted_set *sets_members(const struct table *sets, const struct item *name);
