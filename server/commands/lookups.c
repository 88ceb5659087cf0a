#include "server/commands/address.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/prefetch.h"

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

static void prefetch_arguments(const struct call *call, size_t from, struct prefetch_batch *batch)
{
    prefetch_begin(batch, call->registry);
    for (size_t i = from; i < call->count && batch->count < PREFETCH_BATCH_SIZE; i++)
        prefetch_add(batch, call->arguments[i], NO_TEXT);
    prefetch_search(batch);
}

void command_mget(struct call *call)
{
    struct target target;
    struct prefetch_batch batch = { 0 };
    size_t bytes = 0;
    reply_array(&call->reply, call->count);
    for (size_t i = 0; i < call->count; i++) {
        if (i % PREFETCH_BATCH_SIZE == 0)
            prefetch_arguments(call, i, &batch);
        call->prefetched.lookup = &batch.lookups[i % PREFETCH_BATCH_SIZE];
        if (!address_find_value(call, call->arguments[i], &target) ||
            leaves_loop(call, bytes += target.value.length))
            break;
        reply_value(&call->reply, target.value);
    }
    call->prefetched.lookup = NULL;
    prefetch_clear(&batch);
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
