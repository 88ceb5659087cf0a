/* A set of shared items in order of name. Like a table it is copied in constant time, but it is a
 * B-tree: half the size, slower to search, and quickest to fill in order. A zeroed sorted set is
 * empty.
 */
#pragma once

#include "codecs/base/table.h"

struct sorted_set {
    struct sorted_set_node *root;
    size_t count;
};

struct sorted_set sorted_set_share(const struct sorted_set *set);
void sorted_set_clear(struct sorted_set *set);

bool sorted_set_has(const struct sorted_set *set, struct text name);

/* Adds a reference to the item, and replaces any other with its name. */
void sorted_set_put(struct sorted_set *set, const void *item);
/* Puts items that are in order and have different names. An empty set does not even read them.
 * Takes over their references, and overwrites the array. */
void sorted_set_adopt_sorted(struct sorted_set *set, void **items, size_t count);
void sorted_set_remove(struct sorted_set *set, const struct item *other);

/* Each level takes at least sixteen times the puts of the one below. */
#define SORTED_SET_MAX_DEPTH 16

struct sorted_set_cursor {
    int depth;
    struct {
        const struct sorted_set_node *node;
        uint32_t next;
    } path[SORTED_SET_MAX_DEPTH];
};

/* The sorted set must not change meanwhile. */
struct sorted_set_cursor sorted_set_begin(const struct sorted_set *set);
/* The same, from the first item whose name is not before `from`. */
struct sorted_set_cursor sorted_set_seek(const struct sorted_set *set, struct text from);
void *sorted_set_next(struct sorted_set_cursor *cursor);

#define sorted_set_each(type, name, set) \
    cursor_each (type, name, struct sorted_set_cursor, sorted_set_begin(set), sorted_set_next)
