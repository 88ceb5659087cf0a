#include "codecs/base/shared.h"

#include "codecs/base/pool.h"

#include <assert.h>

/* AddressSanitizer sees only into what comes from malloc. */
#if defined(__SANITIZE_ADDRESS__) || defined(FUZZING)
#define LARGEST_POOLED 0
#else
#define LARGEST_POOLED POOL_LARGEST
#endif

enum {
    /* Many times the number of `clear` functions in the program. */
    KIND_COUNT = 2048
};

typedef void clear_function(void *object);

/* A hash table that only fills. A kind is a place in it, from 1. */
static clear_function *_Atomic clears[KIND_COUNT];

static uint16_t kind_of(clear_function *clear)
{
    for (size_t tries = 0, at = (uintptr_t)clear / 16; clear; tries++, at++) {
        assert(tries < KIND_COUNT);
        clear_function *known = clears[at % KIND_COUNT];
        if (!known && atomic_compare_exchange_strong(&clears[at % KIND_COUNT], &known, clear))
            known = clear;
        if (known == clear)
            return (uint16_t)(at % KIND_COUNT + 1);
    }
    return 0;
}

static struct shared *allocate(size_t size, uint16_t kind, bool is_pooled)
{
    uint16_t place = 0;
    struct shared *shared = is_pooled ? pool_take(size, &place) : xmalloc(size);
    atomic_init(&shared->ref_count, 1);
    shared->kind = kind;
    shared->place = place;
    return shared;
}

void *shared_new(size_t size, void (*clear)(void *object))
{
    struct shared *shared = allocate(size, kind_of(clear), size <= LARGEST_POOLED);
    memset(shared + 1, 0, size - sizeof *shared);
    return shared;
}

void *shared_grow(void *object, size_t size)
{
    struct shared *old = object;
    if (!old->place)
        return xrealloc(old, size);
    size_t old_size = pool_size_of(old, old->place);
    if (size <= old_size)
        return old;
    struct shared *shared = allocate(size, old->kind, size <= LARGEST_POOLED);
    memcpy(shared + 1, old + 1, old_size - sizeof *old);
    pool_give_back(old, old->place);
    return shared;
}

void *shared_ref(const void *object)
{
    struct shared *shared = (struct shared *)object;
    if (shared)
        atomic_fetch_add_explicit(&shared->ref_count, 1, memory_order_relaxed);
    return shared;
}

void shared_unref(const void *object)
{
    struct shared *shared = (struct shared *)object;
    if (!shared || atomic_fetch_sub_explicit(&shared->ref_count, 1, memory_order_acq_rel) != 1)
        return;
    if (shared->kind)
        atomic_load (&clears[shared->kind - 1])(shared);
    if (shared->place)
        pool_give_back(shared, shared->place);
    else
        free(shared);
}

bool shared_is_unique(const void *object)
{
    struct shared *shared = (struct shared *)object;
    return atomic_load_explicit(&shared->ref_count, memory_order_acquire) == 1;
}

struct blob *blob_new(struct text text)
{
    return blob_new_with_tail(text, NO_TEXT);
}

struct blob *blob_new_with_tail(struct text text, struct text tail)
{
    /* Not pooled: texts come in all sizes, and change them with each edit. */
    struct blob *blob = (void *)allocate(sizeof *blob + text.length + 1 + tail.length, 0, false);
    blob->length = text.length;
    char *after = text_place(blob->data, text);
    if (tail.length)
        memcpy(after, tail.data, tail.length);
    return blob;
}
