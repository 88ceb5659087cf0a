/* One generation of a store: its entries in order, in leaves of about a hundred. Contents never
 * change. The next are made from them, and share each leaf that has no edit:
 *
 *     [Clay .. Ice] [Iron .. Slate] [Stone .. Wool]      and an edit of Sand
 *         shared     a new leaf         shared
 *
 * So comparing two generations looks only into the leaves that differ. Nothing is hashed, so no
 * choice of keys is slower than another. */
#pragma once

#include "clients/c/live/entry.h"

/* Zeroed contents are empty. */
struct live_contents {
    size_t count;
    size_t leaf_count;
    struct live_slot *slots;
};

/* `edits` are sorted. If they are whole, a key that they lack is removed. It returns false if there
 * is no memory, and `out` is to be cleared then too. */
bool live_contents_merge(struct live_contents *out, const struct live_contents *old,
                         const struct live_entries *edits, bool are_whole);
void live_contents_clear(struct live_contents *contents);

/* By a folded key, or NULL. */
const struct live_entry *live_contents_find(const struct live_contents *contents, const char *name);
/* NULL from `count` on. */
const struct live_entry *live_contents_at(const struct live_contents *contents, size_t place);

/* Each list is sorted. */
struct live_difference {
    struct live_entries added, changed, removed;
};

/* Adds to `out`. It returns false if there is no memory. */
bool live_contents_compare(struct live_difference *out, const struct live_contents *old,
                           const struct live_contents *new);
void live_difference_clear(struct live_difference *difference);
