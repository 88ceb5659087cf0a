#include "server/http/exchange.h"

#include "server/commands/dispatch.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/http/response.h"
#include "server/http/routes.h"

enum {
    CHUNK_BYTES = 256 << 10,
    /* A body must grow by this much to count as progress, so that a trickle cannot stay for ever.
     */
    PROGRESS_BYTES = 16 << 10,
    ANONYMOUS_BODY_BYTES = 16 << 10,
    HEARTBEAT_MS = 15000,
};

static void note_progress(struct exchange *exchange)
{
    exchange->last_progress_ms = uv_now(exchange->session.services->loop);
}

static void open_exchange(struct client *client, void *services, bool is_local)
{
    struct exchange *exchange = client->state = xcalloc(1, sizeof *exchange);
    exchange->client = client;
    client->replies = &exchange->replies;
    session_init(&exchange->session, services, client, is_local);
    exchange->session.protocol = PROTOCOL_HTTP;
    http_request_init(&exchange->request);
    note_progress(exchange);
}

static void drop_request(struct exchange *exchange)
{
    http_request_clear(&exchange->request);
    buffer_clear(&exchange->replies);
    posted_clear(&exchange->posted);
    buffer_clear(&exchange->answer.json);
    exchange->answer = (struct answer){ 0 };
    shared_unref(exchange->file);
    exchange->file = NULL;
}

static void free_exchange(struct client *client)
{
    drop_request(client->state);
    free(client->state);
}

static size_t held_bytes(const struct client *client)
{
    const struct exchange *exchange = client->state;
    size_t made = exchange->stage == EXCHANGE_WORKING
                      ? 0
                      : posted_bytes(&exchange->posted) + exchange->answer.json.length;
    return MAX_HEAD_BYTES + exchange->request.body.length + exchange->replies.length + made +
           session_bytes(&exchange->session);
}

void exchange_ask(struct exchange *exchange, const struct text *words, size_t count,
                  void (*conclude)(struct exchange *exchange))
{
    exchange->stage = EXCHANGE_ASKING;
    exchange->conclude = conclude;
    dispatch(&exchange->session, words, count, (struct prefetched){ 0 });
}

static void run_job(uv_work_t *job)
{
    struct exchange *exchange = job->data;
    exchange->work(exchange);
}

static void on_job_done(uv_work_t *job, int status)
{
    (void)status;
    struct exchange *exchange = job->data;
    exchange->stage = EXCHANGE_ASKING;
    clients_schedule(exchange->client->clients, exchange->client);
    shared_unref(exchange->client);
}

void exchange_work(struct exchange *exchange, size_t bytes, void (*work)(struct exchange *exchange),
                   void (*conclude)(struct exchange *exchange))
{
    if (bytes <= SLOW_BYTE_COUNT) {
        work(exchange);
        conclude(exchange);
        return;
    }
    exchange->stage = EXCHANGE_WORKING;
    exchange->work = work;
    exchange->conclude = conclude;
    exchange->job.data = exchange;
    shared_ref(exchange->client);
    uv_queue_work(exchange->session.services->loop, &exchange->job, run_job, on_job_done);
}

/* After a step that may have finished the response. */
static enum client_step move_on(struct exchange *exchange)
{
    note_progress(exchange);
    if (exchange->stage != EXCHANGE_READING)
        return STEP_TAKEN;
    if (!exchange->request.keeps_alive)
        exchange->client->phase = CLIENT_LEAVING;
    drop_request(exchange);
    http_request_init(&exchange->request);
    exchange->body_at_progress = 0;
    return STEP_TAKEN;
}

static enum client_step take_head(struct exchange *exchange)
{
    struct http_request *request = &exchange->request;
    const struct session *session = &exchange->session;
    if (!guard_admit(exchange))
        return move_on(exchange);
    request->max_body_bytes = session->may_read
                                  ? exchange->session.services->config->limits.request_bytes
                                  : ANONYMOUS_BODY_BYTES;
    if (request->is_http_1_1 && text_is(http_header(request, "Expect"), "100-continue") &&
        http_request_awaits_body(request))
        buffer_add_string(&exchange->client->output, "HTTP/1.1 100 Continue\r\n\r\n");
    return STEP_TAKEN;
}

static enum client_step read_request(struct exchange *exchange)
{
    struct client *client = exchange->client;
    struct http_request *request = &exchange->request;
    struct text input = text_from(buffer_text(&client->input), client->input_used);
    enum http_progress progress = http_request_feed(request, &input);
    client->input_used = client->input.length - input.length;
    if (request->body.length >= exchange->body_at_progress + PROGRESS_BYTES) {
        exchange->body_at_progress = request->body.length;
        note_progress(exchange);
    }
    if (progress == HTTP_INCOMPLETE)
        return STEP_NEEDS_INPUT;
    if (progress == HTTP_HAS_HEAD)
        return take_head(exchange);
    if (progress == HTTP_COMPLETE)
        routes_run(exchange);
    else
        respond_error(exchange, request->status, "%s", request->complaint);
    return move_on(exchange);
}

static enum client_step send_chunk(struct exchange *exchange)
{
    if (exchange->client->sending.data)
        return STEP_NEEDS_ROOM;
    size_t length = exchange->unsent.length < CHUNK_BYTES ? exchange->unsent.length : CHUNK_BYTES;
    buffer_add(&exchange->client->output, (struct text){ exchange->unsent.data, length });
    exchange->unsent = text_from(exchange->unsent, length);
    if (!exchange->unsent.length)
        exchange->stage = EXCHANGE_READING;
    return move_on(exchange);
}

static enum client_step step(struct client *client, bool starts_turn)
{
    (void)starts_turn;
    struct exchange *exchange = client->state;
    if (dispatch_queued(&exchange->session))
        return STEP_TAKEN;
    switch (exchange->stage) {
    case EXCHANGE_READING:
        return read_request(exchange);
    case EXCHANGE_POSTPONED:
        exchange->stage = EXCHANGE_READING;
        routes_run(exchange);
        return move_on(exchange);
    case EXCHANGE_ASKING:
        exchange->stage = EXCHANGE_READING;
        if (!exchange->session.awaits_commit || guard_admit_again(exchange))
            exchange->conclude(exchange);
        exchange->session.awaits_commit = false;
        return move_on(exchange);
    case EXCHANGE_WORKING:
        return STEP_NEEDS_ROOM;
    case EXCHANGE_SENDING:
        return send_chunk(exchange);
    default:
        exchange->client->input_used = exchange->client->input.length;
        return STEP_NEEDS_INPUT;
    }
}

/* Ends a connection that has been idle too long. */
static bool sweep(struct client *client)
{
    struct exchange *exchange = client->state;
    const struct services *services = exchange->session.services;
    size_t queued = client_unsent_bytes(client);
    if (exchange->stage == EXCHANGE_ASKING || exchange->stage == EXCHANGE_WORKING ||
        exchange->stage == EXCHANGE_POSTPONED || queued < exchange->queued_at_sweep)
        note_progress(exchange);
    exchange->queued_at_sweep = queued;
    uint64_t idle_ms = uv_now(services->loop) - exchange->last_progress_ms;

    if (exchange->stage == EXCHANGE_STREAMING && !queued) {
        /* For proxies, which end a quiet stream. */
        if (idle_ms >= HEARTBEAT_MS) {
            buffer_add_string(&client->output, ":\n\n");
            note_progress(exchange);
            clients_schedule(client->clients, client);
        }
        return true;
    }
    if (idle_ms < services->config->limits.http_idle_ms)
        return true;
    if (queued || !exchange->request.target.length) {
        client_close(client);
        return false;
    }
    respond_error(exchange, STATUS_REQUEST_TIMEOUT,
                  "ERR limit: the request took too long (limits.http_idle_ms)");
    client->phase = CLIENT_LEAVING;
    clients_schedule(client->clients, client);
    return true;
}

static void send_pushes(struct client *client)
{
    if (session_of(client)->transaction.registry)
        return;
    events_send(client->state, buffer_text(&client->pushes));
    buffer_clear(&client->pushes);
}

static void refuse(struct client *client, const char *error)
{
    respond_error(client->state, STATUS_SERVICE_UNAVAILABLE, "%s", error);
}

const struct protocol http_protocol = {
    .name = "http",
    .open = open_exchange,
    .step = step,
    .send_pushes = send_pushes,
    .refuse = refuse,
    .sweep = sweep,
    .held_bytes = held_bytes,
    .on_closed = session_end,
    .free = free_exchange,
};
