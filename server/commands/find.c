/* FIND and FIND.TABLE. Both always run off the loop. */
#include "store/questions/find.h"
#include "server/commands/address.h"
#include "server/commands/handlers.h"

void command_find_keys(struct call *call)
{
    const struct store *store;
    entry_list entries = { 0 };
    struct error error = { 0 };
    if (!address_find_store(call, call->arguments[0], &store))
        return;
    if (!find_assets(store, call->arguments[1], call->is_abandoned, &entries, &error)) {
        call_fail(call, &error);
        return;
    }
    reply_array(&call->reply, entries.count);
    list_each (entry, &entries)
        reply_string(&call->reply, entry_spelling(*entry)->key);
    list_clear(&entries);
}

void command_find_table(struct call *call)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    if (find_write_table(&json, call->registry, call->arguments, call->count, call->reply.max_bytes,
                         call->is_abandoned, &error))
        reply_value(&call->reply, buffer_text(&json));
    else
        call_fail(call, &error);
    buffer_clear(&json);
}
