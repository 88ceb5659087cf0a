#include "server/commands/prefetch.h"

#include "server/commands/address.h"

enum {
    /* A longer address takes more time to fold than to wait for. */
    LONGEST_PREFETCHED = 1024,
    PREFETCHED_VALUE_BYTES = 1024,
};

void prefetch_begin(struct prefetch_batch *batch, const struct registry *registry)
{
    batch->registry = registry;
    batch->count = batch->folded.length = 0;
    batch->store = NULL;
}

static const struct store *find_store(struct prefetch_batch *batch, struct text name)
{
    if (!batch->store || !text_equal(name, batch->store_name)) {
        size_t kept = batch->folded.length;
        batch->store = address_fold_store(batch->registry, name, &batch->folded);
        batch->store_name = name;
        batch->folded.length = kept;
    }
    return batch->store;
}

void prefetch_add(struct prefetch_batch *batch, struct text address, struct text member)
{
    size_t at = batch->count++;
    struct lookup *lookup = &batch->lookups[at];
    struct table_search *search = &batch->searches[at];
    *lookup = (struct lookup){ .address = address };
    *search = (struct table_search){ 0 };
    if (!batch->registry || address.length > LONGEST_PREFETCHED)
        return;
    struct address_parts parts = address_split(address);
    struct text key = parts.mark == '@' ? member : parts.rest;
    const struct store *store =
        key.data && key.length <= LONGEST_PREFETCHED ? find_store(batch, parts.store) : NULL;
    int64_t index;
    if (!store)
        return;
    if (parts.mark != '#') {
        size_t start = batch->folded.length;
        asset_id_write(&batch->folded, store->type, key);
        struct item probe = item_probe(text_from(buffer_text(&batch->folded), start));
        lookup->folded.length = probe.name.length;
        search->hash = probe.hash;
    } else if (store->type->indexed && text_to_integer(key, &index) &&
               (batch->hash_tops[at] = numbering_prefetch(&store->numbering, (uint64_t)index))) {
        lookup->index = (uint64_t)index;
    } else {
        return;
    }
    lookup->store = store;
    lookup->mark = parts.mark;
    if (parts.mark == '@') {
        lookup->tag = parts.rest;
        lookup->tag_bit = tag_summary_bit(item_probe(parts.rest).hash);
    }
    search->node = store->entries.root;
}

/* Into the second level of cache, which has room for a batch and takes more fetches at once. */
static inline void fetch(struct text text)
{
    size_t length = text.length < PREFETCHED_VALUE_BYTES ? text.length : PREFETCHED_VALUE_BYTES;
    length += (uintptr_t)text.data % CACHE_LINE_BYTES;
    for (size_t at = 0; text.data && at < length; at += CACHE_LINE_BYTES)
        __builtin_prefetch(text.data + at, 0, 2);
    /* Or GCC drops the loop, as one that does nothing. */
    __asm__ volatile("");
}

static void fetch_candidate(struct lookup *lookup, const struct entry *entry)
{
    lookup->candidate = entry;
    if (!entry || (entry->tags.absent & lookup->tag_bit))
        return;
    if (lookup->mark != '#')
        fetch(entry->item.name);
    if (lookup->mark != '@')
        fetch(entry->value);
    else if (entry->tags.length)
        fetch((struct text){ entry->value.data + entry->tags.start, entry->tags.length });
}

void prefetch_search(struct prefetch_batch *batch)
{
    /* Only now, since the buffer may have moved. */
    struct text folded = buffer_text(&batch->folded);
    for (size_t i = 0; i < batch->count; i++) {
        struct lookup *lookup = &batch->lookups[i];
        lookup->folded.data = folded.data;
        folded = text_from(folded, lookup->folded.length);
        if (lookup->mark == '#')
            batch->searches[i].hash = (uint64_t)*batch->hash_tops[i] << 32;
    }
    table_prefetch(batch->searches, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        fetch_candidate(&batch->lookups[i], batch->searches[i].candidate);
}

void prefetch_clear(struct prefetch_batch *batch)
{
    buffer_clear(&batch->folded);
}
