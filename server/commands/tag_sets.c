#include "server/commands/address.h"
#include "server/commands/handlers.h"

bool smembers_is_slow(struct call *call)
{
    const struct store *store;
    const struct table *members;
    return address_find_tag(call, call->arguments[0], &store, &members) &&
           members->count > SLOW_ITEM_COUNT;
}

void command_smembers(struct call *call)
{
    const struct store *store;
    const struct table *members;
    if (!address_find_tag(call, call->arguments[0], &store, &members))
        return;
    entry_list entries = { 0 };
    entry_list_add_served(&entries, members);
    reply_set(&call->reply, entries.count);
    list_each (entry, &entries)
        reply_string(&call->reply, entry_spelling(*entry)->key);
    list_clear(&entries);
}

void command_sismember(struct call *call)
{
    const struct store *store;
    const struct table *members;
    if (!address_find_tag(call, call->arguments[0], &store, &members))
        return;
    const struct entry *entry = store_find(store, call->arguments[1]);
    reply_integer(&call->reply, entry && table_find_like(members, &entry->item));
}

void command_scard(struct call *call)
{
    const struct store *store;
    const struct table *members;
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
    table_each (const struct entry, entry, store_tagged(call->registry, store, call->arguments[1]))
        list_add(&indexes, entry->index);
    list_sort(&indexes, compare_indexes);
    reply_array(&call->reply, indexes.count);
    list_each (index, &indexes)
        reply_integer(&call->reply, *index);
    list_clear(&indexes);
}
