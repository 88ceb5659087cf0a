#include "server/commands/deferred.h"

#include "server/commands/services.h"
#include "server/net/client.h"

struct deferred {
    struct job job;
    struct session *session;
    struct saved_request *request;
    command_handler *handler;
    command_handler *conclude;
    struct claim *claim;

    struct call call;
    struct buffer output;
    struct buffer scratch;
};

static struct deferred *defer(struct call *call, bool reads_values, size_t subject_bytes)
{
    struct deferred *deferred = xcalloc(1, sizeof *deferred);
    deferred->session = call->session;
    deferred->request = saved_request_new(call->arguments, call->count);
    deferred->call = (struct call){
        .command = call->command,
        .arguments = deferred->request->arguments,
        .count = call->count,
        .reply = reply_begin(&deferred->output, call->reply.protocol, call->reply.max_bytes),
        .registry = shared_ref(call->registry),
        .config = shared_ref(call->config),
        .permissions = call->permissions,
        .ledger_id = call->ledger_id,
        .ids = call->ids,
        .universe = call->universe,
        .world = call->world,
        .subject = shared_ref(call->subject),
        .scratch = &deferred->scratch,
        .is_abandoned = &call->session->client->is_abandoned,
    };
    client_pause(call->session->client,
                 (struct pause){ .holds_pushes = reads_values,
                                 .is_for_write = call->command->access.level == FOR_WRITERS,
                                 .held_bytes = saved_request_bytes(call->arguments, call->count) +
                                               subject_bytes });
    return deferred;
}

struct deferred *call_defer(struct call *call, bool reads_values)
{
    return defer(call, reads_values, 0);
}

struct deferred *call_defer_subject(struct call *call, void *subject, size_t bytes)
{
    struct call bare = *call;
    bare.count = 0;
    bare.subject = subject;
    return defer(&bare, false, bytes);
}

struct deferred *call_defer_without_registry(struct call *call)
{
    struct deferred *deferred = call_defer(call, false);
    shared_unref(deferred->call.registry);
    deferred->call.registry = NULL;
    return deferred;
}

struct session *deferred_session(struct deferred *deferred)
{
    return deferred->session;
}

bool deferred_is_abandoned(const struct deferred *deferred)
{
    return deferred->session->client->phase == CLIENT_CLOSED;
}

struct call *deferred_call(struct deferred *deferred)
{
    return &deferred->call;
}

/* Off the loop where it can be, since this may be the last reference to a generation. */
static void release_inputs(struct deferred *deferred)
{
    shared_unref(deferred->call.registry);
    shared_unref(deferred->call.config);
    shared_unref(deferred->call.changes);
    shared_unref(deferred->call.subject);

    buffer_clear(&deferred->scratch);
    free(deferred->request);
    deferred->request = NULL;
}

void deferred_finish(struct deferred *deferred)
{
    if (deferred->request) {
        reply_end(&deferred->call.reply);
        release_inputs(deferred);
    }
    errands_resume(deferred->session, &deferred->output);
    free(deferred);
}

/* The client is resumed first, so that the handler finds it as dispatch would leave it. */
static void continue_on_loop(struct deferred *deferred, command_handler *handler)
{
    struct session *session = deferred->session;
    if (deferred_is_abandoned(deferred)) {
        deferred_finish(deferred);
        return;
    }
    client_resume(session->client, &deferred->output);
    struct call call = deferred->call;
    call.reply = reply_begin(session->client->replies, call.reply.protocol, call.reply.max_bytes);
    call.services = session->services;
    call.session = session;
    handler(&call);
    reply_end(&call.reply);
    release_inputs(deferred);
    free(deferred);
}

void deferred_retry(struct deferred *deferred)
{
    continue_on_loop(deferred, deferred->call.command->run);
}

static void work(struct job *job)
{
    struct deferred *deferred = (struct deferred *)job;
    deferred->handler(&deferred->call);
    if (deferred->conclude && !reply_is_begun(&deferred->call.reply))
        return;
    reply_end(&deferred->call.reply);
    release_inputs(deferred);
}

static void on_done(struct job *job)
{
    struct deferred *deferred = (struct deferred *)job;
    struct services *services = deferred->session->services;
    struct claim *claim = deferred->claim;
    if (deferred->request)
        continue_on_loop(deferred, deferred->conclude);
    else
        deferred_finish(deferred);
    claim_end(services, claim);
}

/* Over TCP, a client that has gone looks like one that has only ended its input. */
static enum job_demand demand(struct job *job, bool has_waited)
{
    struct deferred *deferred = (struct deferred *)job;
    struct client *client = deferred->session->client;
    if (has_waited || client->has_gone)
        client_close_if_gone(client);
    if (deferred_is_abandoned(deferred))
        return JOB_DROPPED;
    return client->input_has_ended && !client->pause.is_for_write ? JOB_DOUBTFUL : JOB_WANTED;
}

void deferred_prepare(struct deferred *deferred, command_handler *handler,
                      command_handler *conclude, struct claim *claim)
{
    deferred->handler = handler;
    deferred->conclude = conclude;
    deferred->claim = claim;
    deferred->job = (struct job){
        .lane = deferred->call.command, .work = work, .on_done = on_done, .demand = demand
    };
    workers_add(&deferred->session->services->workers, &deferred->job);
}

void deferred_run(struct deferred *deferred, command_handler *handler,
                  const struct change_set *changes)
{
    if (changes) {
        shared_unref(deferred->call.registry);
        deferred->call.registry = shared_ref(changes->next);
        deferred->call.changes = shared_ref(changes);
    }
    deferred_prepare(deferred, handler, NULL, NULL);
}

void deferred_answer(struct deferred *deferred, struct text text)
{
    reply_value(&deferred->call.reply, text);
    deferred_finish(deferred);
}

void deferred_fail(struct deferred *deferred, const struct error *error)
{
    reply_failure(&deferred->call.reply, error);
    deferred_finish(deferred);
}
