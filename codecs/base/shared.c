#include "codecs/base/shared.h"

void *shared_new(size_t size, void (*clear)(void *object))
{
    struct shared *shared = xcalloc(1, size);
    atomic_init(&shared->references, 1);
    shared->clear = clear;
    return shared;
}

void *shared_ref(const void *object)
{
    struct shared *shared = (struct shared *)object;
    if (shared)
        atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    return shared;
}

void shared_unref(const void *object)
{
    struct shared *shared = (struct shared *)object;
    if (!shared || atomic_fetch_sub_explicit(&shared->references, 1, memory_order_acq_rel) != 1)
        return;
    if (shared->clear)
        shared->clear(shared);
    free(shared);
}

bool shared_is_unique(const void *object)
{
    struct shared *shared = (struct shared *)object;
    return atomic_load_explicit(&shared->references, memory_order_acquire) == 1;
}

struct blob *blob_new(struct text text)
{
    struct blob *blob = shared_new(sizeof *blob + text.length + 1, NULL);
    blob->length = text.length;
    if (text.length)
        memcpy(blob->data, text.data, text.length);
    return blob;
}
