#include "server/net/client.h"

#include "server/commands/address.h"
#include "server/commands/dispatch.h"
#include "server/daemon.h"
#include "server/http/events.h"
#include "server/http/exchange.h"
#include "server/http/response.h"
#include "server/os/log.h"

enum {
    SLICE_BYTES = 256 << 10,
    SLICE_REQUESTS = 2048,
    LOOK_AHEAD_BYTES = 4 << 10,
    KEPT_INPUT_BYTES = 2 << 10,
    KEPT_OUTPUT_BYTES = 1 << 20,
    UNAUTHENTICATED_REQUEST_BYTES = 16 << 10,
    /* A client that has ended its input may still take its time to read. */
    SWEEPS_TO_LEAVE = 60,
};

static const struct client_limits *limits_of(const struct client *client)
{
    return &client->clients->daemon->config->limits;
}

size_t client_unsent_bytes(const struct client *client)
{
    return client->output.length + client->pushes.length +
           uv_stream_get_write_queue_size(&client->socket.stream);
}

static bool is_backed_up(const struct client *client)
{
    return client_unsent_bytes(client) >= limits_of(client)->client_queue_bytes;
}

static size_t held_bytes(const struct client *client)
{
    return client->input.length + request_parser_bytes(&client->parser) + client->paused_bytes +
           session_bytes(&client->session) + client->output.length + client->pushes.length +
           client->sending.length + exchange_bytes(client->http);
}

static void client_clear(void *object)
{
    struct client *client = object;
    buffer_clear(&client->input);
    buffer_clear(&client->output);
    buffer_clear(&client->pushes);
    buffer_clear(&client->sending);
    request_parser_clear(&client->parser);
    exchange_free(client->http);
}

static void on_closed(uv_handle_t *handle)
{
    struct client *client = handle->data;
    session_clear(&client->session, client->clients->daemon);
    shared_unref(client);
}

void client_close(struct client *client)
{
    if (client->phase == CLIENT_CLOSED)
        return;
    client->phase = CLIENT_CLOSED;
    clients_remove(client->clients, client);
    uv_close(&client->socket.handle, on_closed);
}

static void on_written(uv_write_t *write, int status)
{
    struct client *client = write->handle->data;
    buffer_clear(&client->sending);
    if (status < 0)
        client_close(client);
    else
        client_run(client);
}

static void release_output(struct client *client)
{
    struct buffer *spare = &client->clients->spare_output;
    if (!spare->data && client->output.capacity <= KEPT_OUTPUT_BYTES)
        *spare = (struct buffer){ client->output.data, 0, client->output.capacity };
    else
        buffer_clear(&client->output);
    client->output = (struct buffer){ 0 };
}

static void flush(struct client *client)
{
    if (client->sending.data && client->output.length)
        return;
    uv_buf_t bytes = { client->output.data, client->output.length };
    int written = bytes.len ? uv_try_write(&client->socket.stream, &bytes, 1) : 0;
    if (written < 0 && written != UV_EAGAIN) {
        client_close(client);
        return;
    }
    size_t sent = written < 0 ? 0 : (size_t)written;
    if (sent == bytes.len) {
        release_output(client);
        return;
    }
    client->sending = client->output;
    client->output = (struct buffer){ 0 };
    bytes = (uv_buf_t){ bytes.base + sent, bytes.len - sent };
    if (uv_write(&client->write, &client->socket.stream, &bytes, 1, on_written) < 0)
        client_close(client);
}

static void refuse(struct client *client, const char *error)
{
    struct reply reply = reply_begin(&client->output, client->session.protocol, SIZE_MAX);
    if (client->http)
        respond_error(client->http, HTTP_STATUS_SERVICE_UNAVAILABLE, "%s", error);
    else
        reply_error(&reply, "%s", error);
    client->phase = CLIENT_LEAVING;
}

static void refuse_request(struct client *client, enum request_status status)
{
    if (status == REQUEST_IS_HTTP) {
        client_close(client);
        return;
    }
    char *error = status == REQUEST_MALFORMED
                      ? xformat("ERR Protocol error: %s", client->parser.complaint)
                      : xformat("ERR limit: the request is too large (limits.request_bytes)");
    refuse(client, error);
    free(error);
}

/* For the next requests of a pipeline. It lasts for one slice, in which no commit can come. */
struct prefetch_window {
    struct prefetched guesses[ADDRESSES_PREFETCHED];
    size_t count;
    size_t used;
};

/* Takes the first argument of each request for an address. */
static void look_ahead(struct client *client, struct prefetch_window *window)
{
    struct clients *clients = client->clients;
    struct request_parser *lookahead = &clients->lookahead;
    struct text addresses[ADDRESSES_PREFETCHED];
    char *at = client->input.data + client->input_used;
    size_t left = client->input.length - client->input_used;
    size_t count = 0;
    left = left < LOOK_AHEAD_BYTES ? left : LOOK_AHEAD_BYTES;
    /* Parsing an inline request would change it. */
    while (count < COUNT_OF(addresses) && left && *at == '*' &&
           request_parse(lookahead, at, left, left) == REQUEST_READY) {
        addresses[count++] =
            lookahead->arguments.count > 1 ? lookahead->arguments.items[1] : NO_TEXT;
        at += lookahead->length;
        left -= lookahead->length;
        request_parser_reset(lookahead);
    }
    request_parser_reset(lookahead);
    address_prefetch(clients->daemon->registry, addresses, count, &clients->scratch,
                     window->guesses);
    window->count = count;
    window->used = 0;
}

static enum client_step run_request(struct client *client, struct prefetch_window *window)
{
    struct request_parser *parser = &client->parser;
    size_t available = client->input.length - client->input_used;
    size_t max_bytes =
        client->session.may_read ? limits_of(client)->request_bytes : UNAUTHENTICATED_REQUEST_BYTES;
    enum request_status status =
        available
            ? request_parse(parser, client->input.data + client->input_used, available, max_bytes)
            : REQUEST_INCOMPLETE;
    if (status == REQUEST_INCOMPLETE)
        return STEP_NEEDS_INPUT;
    if (status != REQUEST_READY) {
        refuse_request(client, status);
        return STEP_TAKEN;
    }
    if (window->used == window->count && parser->length < available && parser->expected)
        look_ahead(client, window);
    struct prefetched guess =
        window->used < window->count ? window->guesses[window->used++] : (struct prefetched){ 0 };
    if (parser->arguments.count)
        dispatch(client, parser->arguments.items, parser->arguments.count, guess);
    client->input_used += parser->length;
    request_parser_reset(parser);
    return STEP_TAKEN;
}

static void deliver_pushes(struct client *client)
{
    if (!client->pushes.length || client->holds_pushes || client->session.transaction.registry)
        return;
    if (client->http)
        events_send(client->http, buffer_text(&client->pushes));
    else
        buffer_add(&client->output, buffer_text(&client->pushes));
    buffer_clear(&client->pushes);
}

/* Returns whether it stopped for lack of input. */
static bool run_slice(struct client *client)
{
    struct prefetch_window window;
    window.count = window.used = 0;
    size_t slice_end = client->output.length + SLICE_BYTES;
    for (size_t count = 0; client->phase == CLIENT_OPEN; count++) {
        deliver_pushes(client);
        if (client->is_paused || is_backed_up(client))
            break;
        if (count == SLICE_REQUESTS || client->output.length > slice_end) {
            clients_schedule(client->clients, client);
            break;
        }
        if (dispatch_queued(client))
            continue;
        enum client_step step =
            client->http ? exchange_step(client->http) : run_request(client, &window);
        if (step != STEP_TAKEN)
            return step == STEP_NEEDS_INPUT;
    }
    return false;
}

static void tidy_input(struct client *client, bool is_starved)
{
    if (client->phase != CLIENT_OPEN)
        client->input_used = client->input.length;
    if (!is_starved && client->input_used < client->input.length)
        return;
    buffer_drop_front(&client->input, client->input_used);
    client->input_used = 0;
    if (!client->input.length && client->input.capacity > KEPT_INPUT_BYTES)
        buffer_clear(&client->input);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *bytes)
{
    (void)suggested;
    struct clients *clients = ((struct client *)handle->data)->clients;
    *bytes = (uv_buf_t){ clients->incoming, sizeof clients->incoming };
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *bytes)
{
    struct client *client = stream->data;
    if (count < 0 && count != UV_EOF) {
        client_close(client);
        return;
    }
    client->input_has_ended = count == UV_EOF;
    if (count > 0 && client->phase == CLIENT_OPEN)
        buffer_add(&client->input, (struct text){ bytes->base, (size_t)count });
    if (count)
        client_run(client);
}

/* Requests that cannot be run yet are left with the kernel, which slows their sender down. */
static void pace_reading(struct client *client, bool is_starved)
{
    bool wants_input = !client->input_has_ended && (is_starved || !client->input.length);
    if (wants_input == client->is_reading)
        return;
    client->is_reading = wants_input;
    if (wants_input)
        uv_read_start(&client->socket.stream, on_allocate, on_read);
    else
        uv_read_stop(&client->socket.stream);
}

static void take_leave(struct client *client)
{
    if (client_unsent_bytes(client) > client->pushes.length || client->sending.data)
        return;
    if (client->input_has_ended) {
        client_close(client);
    } else if (client->phase == CLIENT_LEAVING) {
        client->phase = CLIENT_DRAINING;
        client->idle_sweeps = 0;
        uv_shutdown(&client->shutdown, &client->socket.stream, NULL);
    }
}

void client_run(struct client *client)
{
    struct clients *clients = client->clients;
    if (client->phase == CLIENT_CLOSED)
        return;
    if (!client->output.data) {
        client->output = clients->spare_output;
        clients->spare_output = (struct buffer){ 0 };
    }
    bool is_starved = run_slice(client);
    if ((is_starved || client->session.awaits_batch) && client->input_has_ended)
        client->phase = CLIENT_LEAVING;
    bool was_backed_up = is_backed_up(client);
    tidy_input(client, is_starved);
    if (client->phase != CLIENT_CLOSED)
        flush(client);
    if (client->phase == CLIENT_LEAVING || client->phase == CLIENT_DRAINING)
        take_leave(client);
    if (client->phase == CLIENT_CLOSED)
        return;
    if (was_backed_up && !is_backed_up(client))
        clients_schedule(clients, client);
    if (was_backed_up || client->phase != CLIENT_OPEN || client->http)
        clients_start_sweeping(clients);
    pace_reading(client, is_starved);
    clients_account(clients, client, held_bytes(client));
}

bool client_sweep(struct client *client)
{
    bool is_stalled = client->phase == CLIENT_OPEN && is_backed_up(client);
    size_t unsent = client_unsent_bytes(client);
    client->idle_sweeps = unsent < client->unsent_at_sweep ? 0 : client->idle_sweeps + 1;
    client->unsent_at_sweep = unsent;
    if (client->phase == CLIENT_OPEN && !is_stalled) {
        client->idle_sweeps = 0;
        return client->http && exchange_sweep(client->http);
    }
    if (client->idle_sweeps <
        (client->phase == CLIENT_LEAVING && !is_backed_up(client) ? SWEEPS_TO_LEAVE : 2))
        return true;
    if (is_stalled)
        log_line(
            "warning: limit: dropped client %llu, which does not read its %zu bytes of replies "
            "(limits.client_queue_bytes)",
            (unsigned long long)client->session.id, unsent);
    client_close(client);
    return false;
}

struct client *client_new(struct clients *clients, enum endpoint_kind kind, bool is_local)
{
    bool is_tcp = kind != ENDPOINT_UNIX;
    struct client *client = shared_new(sizeof *client, client_clear);
    client->clients = clients;
    session_init(&client->session, ++clients->last_id, is_tcp, is_local);
    if (is_tcp)
        uv_tcp_init(&clients->daemon->loop, &client->socket.tcp);
    else
        uv_pipe_init(&clients->daemon->loop, &client->socket.pipe, 0);
    client->socket.handle.data = client;
    client->replies = &client->output;
    if (kind == ENDPOINT_HTTP)
        client->http = exchange_new(client);
    return client;
}

void client_start(struct client *client, uv_stream_t *server, const char *refusal)
{
    if (uv_accept(server, &client->socket.stream) != 0) {
        client_close(client);
        return;
    }
    if (client->session.is_tcp) {
        uv_tcp_nodelay(&client->socket.tcp, 1);
        uv_tcp_keepalive(&client->socket.tcp, 1, 300);
    }
    if (refusal)
        refuse(client, refusal);
    client_run(client);
}

void client_pause(struct client *client, bool holds_pushes, size_t held_bytes)
{
    client->paused_bytes = held_bytes;
    client->holds_pushes = holds_pushes;
    client->is_paused = true;
    shared_ref(client);
}

void client_resume(struct client *client, struct buffer *reply)
{
    /* So that a writer's cache is right by the time that it has its answer. */
    deliver_pushes(client);
    client->is_paused = client->holds_pushes = false;
    client->paused_bytes = 0;
    if (client->replies->length) {
        buffer_add(client->replies, buffer_text(reply));
        buffer_clear(reply);
    } else {
        buffer_clear(client->replies);
        *client->replies = *reply;
        *reply = (struct buffer){ 0 };
    }
    clients_schedule(client->clients, client);
    shared_unref(client);
}

void client_push(struct client *client, struct text message)
{
    if (client->phase != CLIENT_OPEN)
        return;
    /* Unlike a reply, this cannot wait for the client to catch up. */
    if (is_backed_up(client)) {
        log_line("warning: limit: dropped client %llu, which does not read its messages "
                 "(limits.client_queue_bytes)",
                 (unsigned long long)client->session.id);
        client_close(client);
        return;
    }
    buffer_add(&client->pushes, message);
    clients_schedule(client->clients, client);
}
