#include "server/commands/address.h"
#include "server/commands/handlers.h"
#include "server/commands/prefetch.h"

bool smembers_is_slow(struct call *call)
{
    const struct store *store;
    const struct sorted_set *members;
    return address_find_tag(call, call->arguments[0], &store, &members) &&
           members->count > SLOW_ITEM_COUNT;
}

void command_smembers(struct call *call)
{
    const struct store *store;
    const struct sorted_set *members;
    if (!address_find_tag(call, call->arguments[0], &store, &members))
        return;
    reply_set(&call->reply, members->count);
    sorted_set_each (const struct asset_id, id, members)
        reply_string(&call->reply, id->key);
}

/* The key's own entry can mostly tell, and a search of the set would wait for memory at each step.
 */
static bool reply_from_entry(struct call *call)
{
    const struct lookup *lookup = lookup_for(call->prefetched.lookup, call->arguments[0]);
    if (!lookup || lookup->mark != '@' || !lookup->candidate)
        return false;
    const struct entry *entry = lookup->candidate;
    /* If the candidate is another key's, this key has no entry, and so no tag either. */
    if ((entry->tags.absent & lookup->tag_bit) || !lookup_entry(lookup))
        reply_integer(&call->reply, 0);
    else if (entry->tags.length)
        reply_integer(&call->reply, tag_summary_has(&entry->tags, entry->value, lookup->tag));
    return reply_is_begun(&call->reply);
}

void command_sismember(struct call *call)
{
    if (reply_from_entry(call))
        return;
    const struct store *store;
    const struct sorted_set *members;
    if (!address_find_tag(call, call->arguments[0], &store, &members))
        return;
    call->scratch->length = 0;
    asset_id_write(call->scratch, store->type, call->arguments[1]);
    reply_integer(&call->reply, sorted_set_has(members, buffer_text(call->scratch)));
}

void command_scard(struct call *call)
{
    const struct store *store;
    const struct sorted_set *members;
    if (address_find_tag(call, call->arguments[0], &store, &members))
        reply_integer(&call->reply, (int64_t)members->count);
}

void command_tag_id(struct call *call)
{
    const struct tag *tag = table_find(&call->registry->tags, call->arguments[0]);
    if (tag)
        reply_integer(&call->reply, tag->id);
    else
        reply_nil(&call->reply);
}

static int compare_indexes(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void command_tag_indexes(struct call *call)
{
    const struct store *store;
    if (!address_find_indexed_store(call, call->arguments[0], &store))
        return;
    LIST(uint32_t) indexes = { 0 };
    sorted_set_each (const struct asset_id, id, store_tagged(store, call->arguments[1]))
        list_add(&indexes, registry_find(call->registry, id)->index);
    list_sort(&indexes, compare_indexes);
    reply_array(&call->reply, indexes.count);
    list_each (index, &indexes)
        reply_integer(&call->reply, *index);
    list_clear(&indexes);
}
