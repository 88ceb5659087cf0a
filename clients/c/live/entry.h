/* One asset of a live view. It never changes, so generations share it. Only one thread at a time
 * counts references: the view's own, and after that has ended, the one that closes the view. */
#pragma once

#include "codecs/base/text.h"

struct live_entry {
    size_t users;
    const char *name; /* The key, folded. Entries are in the order of this. */
    struct text json; /* With a terminator. None in an edit that removes the key. */
    char key[];
};

struct live_entry *live_entry_ref(struct live_entry *entry);
void live_entry_unref(struct live_entry *entry);

static inline int live_entry_order(const struct live_entry *a, const struct live_entry *b)
{
    return strcmp(a->name, b->name);
}

/* In its value, and in the spelling of its key. */
bool live_entry_equal(const struct live_entry *a, const struct live_entry *b);

/* It holds references. A zeroed one is empty. */
struct live_entries {
    struct live_entry **items;
    size_t count;
    size_t capacity;
};

/* Both return false if there is no memory. The second copies the texts. */
bool live_entries_add(struct live_entries *entries, struct live_entry *entry);
bool live_entries_add_new(struct live_entries *entries, struct text key, struct text json);
/* Returns false if a key comes twice, in any spelling. */
bool live_entries_sort(struct live_entries *entries);
void live_entries_clear(struct live_entries *entries);
