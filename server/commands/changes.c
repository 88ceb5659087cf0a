/* The change feed for those who ask: CHANGES.SINCE and CHANGES.WAIT. */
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

void command_changes_wait(struct call *call)
{
    int64_t wait_ms;
    bool wants_values = call->count > 2;
    if (wants_values && !text_is(call->arguments[2], "VALUES")) {
        call_fail_usage(call);
        return;
    }
    struct missed *missed =
        call_milliseconds(call, call->arguments[1], &wait_ms) ? find_missed(call) : NULL;
    if (!missed)
        return;
    /* A transaction reads one generation, so there is nothing for it to wait for. */
    if (missed->loss || missed->messages.count || call->session->transaction.registry)
        change_waiters_answer(call, missed, wants_values);
    else
        change_waiters_add(call, wants_values, (uint64_t)wait_ms);
    shared_unref(missed);
}
