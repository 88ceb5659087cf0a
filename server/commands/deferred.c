#include "server/commands/deferred.h"

#include "server/commands/services.h"
#include "server/net/client.h"

struct deferred {
    uv_work_t work;
    struct session *session;
    struct saved_request *request;
    command_handler *handler;
    command_handler *conclude;

    struct call call;
    struct buffer output;
    struct buffer scratch;
};

static struct deferred *defer(struct call *call, bool reads_values, size_t subject_bytes)
{
    struct deferred *deferred = xcalloc(1, sizeof *deferred);
    deferred->work.data = deferred;
    deferred->session = call->session;
    deferred->request = saved_request_new(call->arguments, call->count);
    deferred->call = (struct call){
        .command = call->command,
        .arguments = deferred->request->arguments,
        .count = call->count,
        .reply = reply_begin(&deferred->output, call->reply.protocol, call->reply.max_bytes),
        .registry = shared_ref(call->registry),
        .ledger_id = call->ledger_id,
        .subject = shared_ref(call->subject),
        .scratch = &deferred->scratch,
    };
    client_pause(call->session->client, reads_values,
                 saved_request_bytes(call->arguments, call->count) + subject_bytes);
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
    shared_unref(deferred->call.changes);
    shared_unref(deferred->call.subject);

    buffer_clear(&deferred->scratch);
    free(deferred->request);
}

static void work(uv_work_t *request)
{
    struct deferred *deferred = request->data;
    deferred->handler(&deferred->call);
    reply_end(&deferred->call.reply);
    release_inputs(deferred);
}

static void on_done(uv_work_t *request, int status)
{
    (void)status;
    struct deferred *deferred = request->data;
    client_resume(deferred->session->client, &deferred->output);
    free(deferred);
}

void deferred_run(struct deferred *deferred, command_handler *handler,
                  const struct change_set *changes)
{
    deferred->handler = handler;
    if (changes) {
        shared_unref(deferred->call.registry);
        deferred->call.registry = shared_ref(changes->next);
        deferred->call.changes = shared_ref(changes);
    }
    uv_queue_work(deferred->session->services->loop, &deferred->work, work, on_done);
}

void deferred_finish(struct deferred *deferred)
{
    reply_end(&deferred->call.reply);
    release_inputs(deferred);
    on_done(&deferred->work, 0);
}

static void prepare(uv_work_t *request)
{
    struct deferred *deferred = request->data;
    deferred->handler(&deferred->call);
}

static void on_prepared(uv_work_t *request, int status)
{
    (void)status;
    struct deferred *deferred = request->data;
    struct call *call = &deferred->call;
    if (call->subject && !deferred_is_abandoned(deferred)) {
        call->services = deferred->session->services;
        call->session = deferred->session;
        deferred->conclude(call);
    }
    deferred_finish(deferred);
}

void deferred_prepare(struct deferred *deferred, command_handler *handler,
                      command_handler *conclude)
{
    deferred->handler = handler;
    deferred->conclude = conclude;
    uv_queue_work(deferred->session->services->loop, &deferred->work, prepare, on_prepared);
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
