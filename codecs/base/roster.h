/* A set of shared items in order of key. Like a table it is copied in constant time, but it is a
 * B-tree: half the size, slower to search, and quickest to fill in order. A zeroed roster is empty.
 */
#pragma once

#include "codecs/base/table.h"

struct roster {
    struct roster_node *root;
    size_t count;
};

struct roster roster_share(const struct roster *roster);
void roster_clear(struct roster *roster);

bool roster_has(const struct roster *roster, struct text key);

/* Adds a reference to the item, and replaces any other with its key. */
void roster_put(struct roster *roster, const void *item);
void roster_remove(struct roster *roster, const struct item *other);

/* Each level takes at least sixteen times the puts of the one below. */
#define ROSTER_MAX_DEPTH 16

struct roster_cursor {
    int depth;
    struct {
        const struct roster_node *node;
        uint32_t next;
    } path[ROSTER_MAX_DEPTH];
};

/* The roster must not change meanwhile. */
struct roster_cursor roster_begin(const struct roster *roster);
void *roster_next(struct roster_cursor *cursor);

#define roster_each(type, name, roster) \
    cursor_each (type, name, struct roster_cursor, roster_begin(roster), roster_next)
