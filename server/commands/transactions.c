#include "server/commands/handlers.h"

void command_multi(struct call *call)
{
    if (call->session->transaction.is_open) {
        reply_error(&call->reply, "ERR MULTI calls can not be nested");
        return;
    }
    call->session->transaction.is_open = true;
    reply_ok(&call->reply);
}

static bool require_open(struct call *call)
{
    if (!call->session->transaction.is_open)
        reply_error(&call->reply, "ERR %s without MULTI", call->command->name);
    return call->session->transaction.is_open;
}

/* The client then runs the queue like any pipeline, and each reply is an element of this array. */
void command_exec(struct call *call)
{
    struct transaction *transaction = &call->session->transaction;
    if (!require_open(call))
        return;
    if (transaction->is_spoiled) {
        transaction_clear(transaction);
        reply_error(&call->reply, "EXECABORT Transaction discarded because of previous errors.");
        return;
    }
    transaction->is_open = false;
    transaction->registry = shared_ref(call->registry);
    reply_array(&call->reply, transaction->queue.count);
}

void command_discard(struct call *call)
{
    if (!require_open(call))
        return;
    transaction_clear(&call->session->transaction);
    reply_ok(&call->reply);
}
