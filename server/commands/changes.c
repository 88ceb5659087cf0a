/* The change feed for those who ask: CHANGES.SINCE and CHANGES.WAIT. */
#include "server/commands/address.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"

/* For the caller to unref. NULL after an error. */
static struct missed *find_missed(struct call *call)
{
    const struct services *services = call->services;
    struct missed *missed =
        feed_since(&services->feed, services->registry->generation, call->registry->generation,
                   call->count ? call->arguments[0] : NO_TEXT);
    if (!missed)
        reply_error(&call->reply,
                    "ERR that is not a cursor; take one from a message, STATUS or CHANGES.SINCE");
    return missed;
}

static void reply_missed(struct call *call)
{
    struct buffer json = { 0 };
    missed_write(&json, call->subject);
    reply_json(&call->reply, &json);
}

void command_changes_since(struct call *call)
{
    struct missed *missed = find_missed(call);
    if (!missed)
        return;
    call->subject = missed;
    if (missed->bytes > SLOW_BYTE_COUNT)
        deferred_run(call_defer(call, true), reply_missed, NULL);
    else
        reply_missed(call);
    call->subject = NULL;
    shared_unref(missed);
}

bool changes_wait_read_options(struct call *call, struct changes_wait_options *out)
{
    *out = (struct changes_wait_options){ 0 };
    for (size_t i = 2; i < call->count; i++) {
        if (!out->wants_values && text_is(call->arguments[i], "VALUES"))
            out->wants_values = true;
        else if (!out->store.data && text_is(call->arguments[i], "STORE") && i + 1 < call->count)
            out->store = call->arguments[++i];
        else
            return call_fail_usage(call);
    }
    return true;
}

/* An unknown store is accepted only if one of the missed commits may have removed it, and with it
 * its keys. */
static bool narrow_to_store(struct call *call, struct missed *missed, struct text name)
{
    const struct store *store;
    uint64_t since = missed->generation - missed->messages.count;
    bool may_be_gone = missed->messages.count && since < call->services->rules_generation &&
                       name.length && !memchr(name.data, 0, name.length);
    if (!may_be_gone && !address_find_store(call, name, &store))
        return false;
    struct buffer folded = { 0 };
    address_fold_store(call->registry, name, &folded);
    missed->store = buffer_take(&folded);
    return true;
}

void command_changes_wait(struct call *call)
{
    int64_t wait_ms;
    struct changes_wait_options options;
    if (!changes_wait_read_options(call, &options) ||
        !call_milliseconds(call, call->arguments[1], &wait_ms))
        return;
    struct missed *missed = find_missed(call);
    if (missed && (!options.store.data || narrow_to_store(call, missed, options.store))) {
        /* A transaction reads one generation, so there is nothing for it to wait for. */
        if (missed->loss || missed->messages.count || call->session->transaction.registry)
            change_waiters_answer(call, missed, options.wants_values);
        else
            change_waiters_add(call, missed, options.wants_values, (uint64_t)wait_ms);
    }
    shared_unref(missed);
}
