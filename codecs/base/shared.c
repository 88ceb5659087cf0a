#include "codecs/base/shared.h"

#include <assert.h>

typedef void clear_function(void *object);

static void *shared_start(struct shared *shared, clear_function *clear)
{
    intptr_t distance = clear ? (intptr_t)clear - (intptr_t)shared_new : 0;
    assert(distance >= INT32_MIN && distance <= INT32_MAX);
    atomic_init(&shared->ref_count, 1);
    shared->clear = (int32_t)distance;
    return shared;
}

void *shared_new(size_t size, void (*clear)(void *object))
{
    /* Not calloc, which in glibc passes over the thread's cache and takes a lock. */
    struct shared *shared = xmalloc(size);
    memset(shared + 1, 0, size - sizeof *shared);
    return shared_start(shared, clear);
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
    if (shared->clear)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        ((clear_function *)((intptr_t)shared_new + shared->clear))(shared);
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
    struct blob *blob = shared_start(xmalloc(sizeof *blob + text.length + 1 + tail.length), NULL);
    blob->length = text.length;
    char *after = text_place(blob->data, text);
    if (tail.length)
        memcpy(after, tail.data, tail.length);
    return blob;
}
