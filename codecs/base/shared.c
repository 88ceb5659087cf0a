#include "codecs/base/shared.h"

static void *shared_start(struct shared *shared, void (*clear)(void *object))
{
    atomic_init(&shared->ref_count, 1);
    shared->clear = clear;
    return shared;
}

void *shared_new(size_t size, void (*clear)(void *object))
{
    return shared_start(xcalloc(1, size), clear);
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
        shared->clear(shared);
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
