/* A map from bytes to shared items, which is copied in constant time: a hash trie whose copies
 * share every node that neither has changed.
 *
 *     struct table next = table_share(&live);
 *     table_put(&next, stone);     // Copies three or four nodes; `live` is as it was.
 *
 * Any number of threads may read a table while another changes its own copy. A zeroed table is
 * empty. Order of iteration differs between runs, so sort whatever is shown. */
#pragma once

#include "codecs/base/shared.h"

/* Starts every struct that is kept in a table. The name's bytes must live as long as the item. */
struct item {
    struct shared shared;
    uint64_t hash;
    struct text name;
};

/* A zeroed struct of `size` bytes that starts with an item, which has its own terminated copy of
 * `name`. */
void *item_new(size_t size, struct text name, void (*clear)(void *item));
/* The same, but borrows the name of `other`, which the new item must keep alive. */
void *item_new_like(size_t size, const struct item *other, void (*clear)(void *item));
/* Stands for a name in a search, and cannot be kept. */
struct item item_probe(struct text name);
/* For sorting a list of pointers to items. */
int item_compare(const void *a, const void *b);

struct table {
    struct table_node *root;
    size_t count;
};

struct table table_share(const struct table *table);
void table_clear(struct table *table);

/* Borrowed. NULL for an unknown name. */
void *table_find(const struct table *table, struct text name);
/* The same for the name of `other`, without hashing it again. */
void *table_find_like(const struct table *table, const struct item *other);

/* One of several searches that go down their tables side by side, so that they wait for memory
 * together and not one after another. */
struct table_search {
    const struct table_node *node; /* The table's root at first. */
    uint64_t hash;
    const void *candidate; /* The only item that can have this hash, or NULL. Still on its way. */
};

void table_prefetch(struct table_search *searches, size_t count);

/* Adds a reference to the item, and replaces any other with its name. */
void table_put(struct table *table, const void *item);
/* The same, but takes over the caller's reference. Returns the item, borrowed. */
void *table_adopt(struct table *table, void *item);
/* For a table that is only a set of names. */
void table_add_name(struct table *table, struct text name);
/* For a table that only leads from names to things that it does not own. */
void table_set_pointer(struct table *table, struct text name, void *pointer);
void *table_get_pointer(const struct table *table, struct text name);
void table_remove(struct table *table, const struct item *other);

/* The item with the name of `other`, safe to change: if anything else can see it, it is first
 * replaced by what `copy` returns. NULL for an unknown name. */
void *table_edit(struct table *table, const struct item *other, void *(*copy)(const void *item));

/* Either item may be NULL. */
typedef void table_difference(void *context, const void *before, const void *after);

/* Visits each name for which the tables have different items. It skips the nodes that they share,
 * so for a table and its changed copy it costs what changed. */
void table_compare(const struct table *before, const struct table *after, table_difference *visit,
                   void *context);

#define TABLE_MAX_DEPTH 20

struct table_cursor {
    int depth;
    struct {
        const struct table_node *node;
        uint64_t left;
    } path[TABLE_MAX_DEPTH];
};

/* Visits, in order of hash, the items whose hash is at least `from`. The table must not change
 * meanwhile. */
struct table_cursor table_seek(const struct table *table, uint64_t from);
void *table_next(struct table_cursor *cursor);

/* Declares `type *name`. The outer loop runs once, only to declare the cursor. */
#define cursor_each(type, name, cursor_type, start, next)                                          \
    for (cursor_type name##_cursor = (start); name##_cursor.depth >= -1; name##_cursor.depth = -2) \
        for (type * name; (name = next(&name##_cursor));)

#define table_each(type, name, table) \
    cursor_each (type, name, struct table_cursor, table_seek(table, 0), table_next)
