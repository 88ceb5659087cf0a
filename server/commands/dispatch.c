#include "server/commands/dispatch.h"

#include "codecs/base/suggest.h"
#include "server/commands/deferred.h"
#include "server/commands/early.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/net/client.h"

enum {
    MAX_SHORT_LIST = 8192
};

static void reply_unknown(struct call *call, const struct text *arguments, size_t count)
{
    if (command_has_subcommands(arguments[0])) {
        reply_error(&call->reply, "ERR unknown subcommand '%.*s' of '%.*s'",
                    TEXT_SHOWN(count > 1 ? arguments[1] : TEXT("")), TEXT_SHOWN(arguments[0]));
        return;
    }
    struct suggestion nearest = { .wanted = arguments[0] };
    for (size_t i = 0; i < command_count && arguments[0].length > 4; i++)
        suggestion_offer(&nearest, commands[i].name);
    call->scratch->length = 0;
    suggestion_append(&nearest, call->scratch);
    reply_error(&call->reply, "ERR unknown command '%.*s'%s", TEXT_SHOWN(arguments[0]),
                buffer_string(call->scratch));
}

static bool find_command(struct call *call, const struct text *arguments, size_t count)
{
    size_t words = 1;
    const struct command *command = call->command = call->prefetched.command
                                                        ? call->prefetched.command
                                                        : command_find(arguments, count, &words);
    if (!command) {
        reply_unknown(call, arguments, count);
        return false;
    }
    call->arguments = arguments + words;
    call->count = count - words;
    struct arity arity = command_arity(command);
    if (call->count > MAX_SHORT_LIST && (command->flags & COMMAND_SHORT_LIST)) {
        reply_error(&call->reply, "ERR limit: %s takes at most %d arguments", command->name,
                    MAX_SHORT_LIST);
        return false;
    }
    if (call->count >= arity.least && call->count <= arity.most)
        return true;
    reply_error(&call->reply, "ERR wrong number of arguments for '%s' command; usage: %s %s",
                command->name, command->name, command->usage);
    return false;
}

static bool is_allowed(struct call *call)
{
    const struct session *session = call->session;
    const struct command *command = call->command;
    if (!session->may_read && command->access.level != FOR_ANYONE)
        reply_error(&call->reply, "NOAUTH Authentication required.");
    else if (!session->may_write && command->access.level == FOR_WRITERS)
        reply_error(
            &call->reply,
            call->services->tokens.count
                ? "NOAUTH over TCP, %s needs AUTH with the token, or over HTTP a bearer header"
                : "NOPERM over TCP, %s needs a token, and this daemon has no token_file",
            command->name);
    else if (session->subscriptions.count && session->protocol == 2 &&
             !(command->flags & COMMAND_WHILE_SUBSCRIBED))
        reply_error(&call->reply,
                    "ERR Can't execute '%s' while subscribed in RESP2; use HELLO 3, or "
                    "another connection",
                    command->name);
    else if (session->transaction.is_open && (command->flags & COMMAND_NOT_IN_MULTI))
        reply_error(&call->reply, "ERR %s is not allowed inside MULTI", command->name);
    else
        return !session->token_name || command->access.confined(call);
    return false;
}

static bool enqueue(struct call *call, const struct text *arguments, size_t count)
{
    struct transaction *transaction = &call->session->transaction;
    size_t bytes = saved_request_bytes(arguments, count);
    if (transaction->bytes + bytes > call->services->config->limits.request_bytes) {
        reply_error(&call->reply, "ERR limit: the transaction is too large (limits.request_bytes)");
        return false;
    }
    transaction->bytes += bytes;
    list_add(&transaction->queue, saved_request_new(arguments, count));
    reply_status(&call->reply, "QUEUED");
    return true;
}

static void count_call(const struct call *call)
{
    call->services->command_count++;
    call->services->lookup_count += call_address_count(call);
}

static void run_early(struct call *call, const struct text *arguments, size_t count)
{
    early_handler *handler = early_handler_for(call);
    if (handler && !is_allowed(call))
        return;
    if (handler && call->count <= SLOW_ITEM_COUNT && call_bytes(call) <= SLOW_CHECK_BYTE_COUNT &&
        handler(call)) {
        count_call(call);
        return;
    }
    reply_forget(&call->reply);
    call->session->postponed = saved_request_new(arguments, count);
    early_wait(call->session);
}

static bool run(struct call *call, const struct text *arguments, size_t count)
{
    if (!find_command(call, arguments, count))
        return false;
    if (!call->registry) {
        run_early(call, arguments, count);
        return true;
    }
    if (!is_allowed(call))
        return false;
    const struct command *command = call->command;
    if (call->session->transaction.is_open && !(command->flags & COMMAND_NEVER_QUEUED))
        return enqueue(call, arguments, count);
    count_call(call);
    if (call->session->tracking.is_on)
        tracking_note(call);
    if (command->is_slow && command->is_slow(call))
        deferred_run(call_defer(call, true), command->run, NULL);
    else
        command->run(call);
    return true;
}

static inline struct call begin(struct session *session)
{
    struct services *services = session->services;
    const struct client *client = session->client;
    const struct registry *held = session->transaction.registry;
    /* HTTP gathers the replies of a transaction, which then count as one. */
    size_t limit = services->config->limits.client_queue_bytes;
    size_t gathered = client->replies != &client->output ? client->replies->length : 0;
    return (struct call){
        .reply = reply_begin(client->replies, session->protocol,
                             gathered < limit ? limit - gathered : 0),
        .registry = held ? held : services->registry,
        .config = services->config,
        .permissions = session->token_name ? session_permissions(session) : NULL,
        .ledger_id = services->ledger_id,
        .ids = &services->ids,
        .universe = &services->universe,
        .scratch = &services->scratch,
        .services = services,
        .session = session,
    };
}

void dispatch(struct session *session, const struct text *arguments, size_t count,
              struct prefetched prefetched)
{
    struct transaction *transaction = &session->transaction;
    struct call call = begin(session);
    call.prefetched = prefetched;
    if (!run(&call, arguments, count))
        transaction->is_spoiled = transaction->is_open;
    if (session->tracking.next_is_exception)
        tracking_end_request(&call);
    reply_end(&call.reply);
}

void dispatch_with_subject(struct session *session, const struct text *arguments, size_t count,
                           void *subject)
{
    struct call call = begin(session);
    call.subject = subject;
    run(&call, arguments, count);
    reply_end(&call.reply);
}

bool dispatch_queued(struct session *session)
{
    struct transaction *transaction = &session->transaction;
    if (session->errands.first && errands_step(session))
        return true;
    if (session->postponed) {
        struct saved_request *request = session->postponed;
        session->postponed = NULL;
        dispatch(session, request->arguments, request->count, (struct prefetched){ 0 });
        free(request);
        return true;
    }
    if (!transaction->registry)
        return false;
    if (transaction->next == transaction->queue.count) {
        transaction_clear(transaction);
    } else {
        const struct saved_request *request = transaction->queue.items[transaction->next++];
        dispatch(session, request->arguments, request->count, (struct prefetched){ 0 });
    }
    session->client->is_in_transaction = transaction->registry != NULL;
    return true;
}
