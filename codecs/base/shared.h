/* Reference counting, safe across threads. A shared object starts with a struct shared, and does
 * not change once a second owner can see it. */
#pragma once

#include "codecs/base/list.h"
#include "codecs/base/text.h"

#include <stdatomic.h>

struct shared {
    atomic_uint ref_count;
    /* No pointers, since there are millions of objects. */
    uint16_t kind;  /* Stands for its `clear`. 0 if it has none. */
    uint16_t place; /* In the pool. 0 if it came from malloc. */
};

/* Zeroed, aligned to eight bytes, and with one reference. `clear`, if given, releases what the
 * object holds. */
void *shared_new(size_t size, void (*clear)(void *object));
/* For the only owner, in place of realloc. What it adds is not zeroed. */
void *shared_grow(void *object, size_t size);

/* Both accept NULL. */
void *shared_ref(const void *object);
void shared_unref(const void *object);

/* True when the caller holds the only reference, and so may change the object. */
bool shared_is_unique(const void *object);

/* Clears a list that holds a reference to each of its items. */
#define shared_list_clear(list)         \
    do {                                \
        list_each (shared_item, list)   \
            shared_unref(*shared_item); \
        list_clear(list);               \
    } while (0)

/* Shared bytes, followed by a terminator. */
struct blob {
    struct shared shared;
    size_t length;
    char data[];
};

struct blob *blob_new(struct text text);
/* With more bytes after the terminator, which its length does not count. */
struct blob *blob_new_with_tail(struct text text, struct text tail);

static inline const char *blob_tail(const struct blob *blob)
{
    return blob->data + blob->length + 1;
}

static inline struct text blob_text(const struct blob *blob)
{
    return blob ? (struct text){ blob->data, blob->length } : NO_TEXT;
}
