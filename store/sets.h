/* A table of sets, for looking things up backwards: from a tag to the entries that carry it, or
 * from a key to those that depend on it. A set that becomes empty goes. */
#pragma once

#include "codecs/base/table.h"

struct set {
    struct item item;
    const struct item *name; /* Owns the key's bytes. */
    struct table members;
};

/* Returns the set's own item for `name`, so that callers can share one copy. */
const struct item *sets_add(struct table *sets, const struct item *name, const void *member);
void sets_remove(struct table *sets, const struct item *name, const struct item *member);

/* Borrowed. An empty table for an unknown or NULL name. */
const struct table *sets_members(const struct table *sets, const struct item *name);
