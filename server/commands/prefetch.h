/* Most of a lookup is waiting for memory, so the lookups of a pipeline or an MGET wait together.
 *
 *     prefetch_begin(&batch, registry);
 *     prefetch_add(&batch, TEXT("Block:Stone"), NO_TEXT);
 *     prefetch_add(&batch, TEXT("Block@Rock"), TEXT("Stone"));
 *     prefetch_search(&batch);
 *     call->prefetched.lookup = &batch.lookups[0];
 *
 * A handler checks the candidate before it relies on it, and searches by itself if there is none.
 */
#pragma once

#include "store/registry.h"

#define PREFETCH_BATCH_SIZE 32

struct lookup {
    struct text address;       /* The very bytes of the request. */
    const struct store *store; /* NULL if nothing was prefetched. */
    char mark;
    struct text folded; /* The address of the key, unless it is asked for by index. */
    uint64_t index;
    struct text tag;
    uint32_t tag_bit;
    const struct entry *candidate; /* The only entry that can be the key's. May be NULL. */
};

/* A zeroed batch is empty. */
struct prefetch_batch {
    const struct registry *registry;
    size_t count;
    struct lookup lookups[PREFETCH_BATCH_SIZE];
    struct table_search searches[PREFETCH_BATCH_SIZE];
    const uint32_t *hash_tops[PREFETCH_BATCH_SIZE]; /* For those by index. */
    struct buffer folded;
    /* As it was last spelled, since neighbours mostly name one store. */
    struct text store_name;
    const struct store *store;
};

/* With no registry, nothing is prefetched. */
void prefetch_begin(struct prefetch_batch *batch, const struct registry *registry);
/* Both may be any bytes, and must outlive the lookup. `member` counts only after Store@tag. */
void prefetch_add(struct prefetch_batch *batch, struct text address, struct text member);
void prefetch_search(struct prefetch_batch *batch);
void prefetch_clear(struct prefetch_batch *batch);

/* The lookup, if it was made for this argument, and otherwise NULL. Accepts NULL. */
static inline const struct lookup *lookup_for(const struct lookup *lookup, struct text address)
{
    return lookup && lookup->store && lookup->address.data == address.data &&
                   lookup->address.length == address.length
               ? lookup
               : NULL;
}

/* The candidate, if it is served and is the one that was asked for. Otherwise NULL. */
static inline const struct entry *lookup_entry(const struct lookup *lookup)
{
    const struct entry *entry = lookup->candidate;
    if (!entry || !entry->served)
        return NULL;
    bool is_right = lookup->mark == '#' ? entry->index == lookup->index
                                        : text_equal(entry->item.name, lookup->folded);
    return is_right ? entry : NULL;
}
