#include "server/commands/address.h"
#include "server/commands/handlers.h"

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

void command_sismember(struct call *call)
{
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
