#include "server/commands/address.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"

/* A reply that turns out long is begun again, off the loop. */
static bool leaves_loop(struct call *call, size_t bytes)
{
    if (bytes <= SLOW_COPY_BYTE_COUNT || !call->session)
        return false;
    reply_forget(&call->reply);
    deferred_run(call_defer(call, true), call->command->run, NULL);
    return true;
}

void command_get(struct call *call)
{
    struct target target;
    if (address_find_value(call, call->arguments[0], &target) &&
        !leaves_loop(call, target.value.length))
        reply_value(&call->reply, target.value);
}

void command_mget(struct call *call)
{
    struct target target;
    struct prefetched prefetched[ADDRESSES_PREFETCHED];
    size_t bytes = 0;
    reply_array(&call->reply, call->count);
    for (size_t i = 0; i < call->count; i++) {
        if (i % ADDRESSES_PREFETCHED == 0)
            address_prefetch(call->registry, call->arguments + i, call->count - i, call->scratch,
                             prefetched);
        call->prefetched = prefetched[i % ADDRESSES_PREFETCHED];
        if (!address_find_value(call, call->arguments[i], &target) ||
            leaves_loop(call, bytes += target.value.length))
            return;
        reply_value(&call->reply, target.value);
    }
}

/* NULL after an error. */
static const char *type_of(struct call *call, struct text address)
{
    struct target target;
    const struct sorted_set *members;
    if (address_names_tag(address))
        return !address_find_tag(call, address, &target.store, &members) ? NULL
               : members->count                                          ? "set"
                                                                         : "none";
    return !address_find_value(call, address, &target) ? NULL
           : target.value.data                         ? "string"
                                                       : "none";
}

void command_exists(struct call *call)
{
    int64_t found = 0;
    for (size_t i = 0; i < call->count; i++) {
        const char *type = type_of(call, call->arguments[i]);
        if (!type)
            return;
        found += strcmp(type, "none") != 0;
    }
    reply_integer(&call->reply, found);
}

void command_type(struct call *call)
{
    const char *type = type_of(call, call->arguments[0]);
    if (type)
        reply_status(&call->reply, type);
}

void command_index_of(struct call *call)
{
    struct target target;
    if (!address_find_value(call, call->arguments[0], &target))
        return;
    const struct numbered *numbered = target.numbered;
    if (!numbered && target.store)
        numbered = numbering_find(&target.store->numbering, buffer_text(call->scratch));
    if (numbered)
        reply_integer(&call->reply, numbered->index);
    else
        reply_nil(&call->reply);
}
