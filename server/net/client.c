#include "server/net/client.h"

#include "server/os/clock.h"
#include "server/os/log.h"
#include "server/os/process.h"

enum {
    SLICE_BYTES = 256 << 10,
    /* Processor time that a slice may overrun, so that a short transaction is not interrupted. */
    TRANSACTION_GRACE_MS = 2,
    /* A paused client is read this far, to see whether its input ends. */
    READ_AHEAD_BYTES = 64 << 10,

    KEPT_INPUT_BYTES = 2 << 10,
    KEPT_OUTPUT_BYTES = 1 << 20,

    /* A client that has ended its input may still take its time to read. */
    SWEEPS_TO_LEAVE = 60,
    LEAST_SPARE_DESCRIPTORS = 48,
};

#define TOO_MANY_CLIENTS "ERR limit: max number of clients reached"

size_t client_unsent_bytes(const struct client *client)
{
    return client->output.length + client->pushes.length +
           uv_stream_get_write_queue_size(&client->socket.stream);
}

static bool is_backed_up(const struct client *client)
{
    return client_unsent_bytes(client) >= client->clients->limits.client_queue_bytes;
}

static size_t held_bytes(const struct client *client)
{
    return client->input.length + client->pause.held_bytes + client->output.length +
           client->pushes.length + client->sending.length + client->protocol->held_bytes(client);
}

static void client_clear(void *object)
{
    struct client *client = object;
    buffer_clear(&client->input);
    buffer_clear(&client->output);
    buffer_clear(&client->pushes);
    buffer_clear(&client->sending);
    client->protocol->free(client);
}

static void on_closed(uv_handle_t *handle)
{
    struct client *client = handle->data;
    client->protocol->on_closed(client);
    shared_unref(client);
}

void client_close(struct client *client)
{
    if (client->phase == CLIENT_CLOSED)
        return;
    client->phase = CLIENT_CLOSED;
    atomic_store(&client->is_abandoned, true);
    clients_remove(client->clients, client);
    uv_close(&client->socket.handle, on_closed);
}

static void on_written(uv_write_t *write, int status)
{
    struct client *client = write->handle->data;
    buffer_clear(&client->sending);
    client->has_gone |= status < 0;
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

/* Its members have another order on Windows, and its length only 32 bits. */
static uv_buf_t buffer_from(const struct buffer *buffer, size_t start)
{
    return (uv_buf_t){ .base = start ? buffer->data + start : buffer->data,
                       .len = (__typeof__((uv_buf_t){ 0 }.len))(buffer->length - start) };
}

static void flush(struct client *client)
{
    if (client->sending.data && client->output.length)
        return;
    uv_buf_t bytes = buffer_from(&client->output, 0);
    int written = bytes.len ? uv_try_write(&client->socket.stream, &bytes, 1) : 0;
    client->has_gone |= written < 0 && written != UV_EAGAIN;
    if (client->has_gone && bytes.len > SLICE_BYTES) {
        client_close(client);
        return;
    }
    client->was_answered |= bytes.len > 0;
    size_t sent = written < 0 ? 0 : (size_t)written;
    if (sent == bytes.len || client->has_gone) {
        release_output(client);
        return;
    }
    client->sending = client->output;
    client->output = (struct buffer){ 0 };
    bytes = buffer_from(&client->sending, sent);
    if (uv_write(&client->write, &client->socket.stream, &bytes, 1, on_written) < 0)
        client_close(client);
}

void client_refuse(struct client *client, const char *error)
{
    client->protocol->refuse(client, error);
    client->phase = CLIENT_LEAVING;
}

static void deliver_pushes(struct client *client)
{
    if (client->pushes.length && !client->pause.holds_pushes)
        client->protocol->send_pushes(client);
}

/* `grace_ends_ms` is 0 at first. */
static bool is_out_of_time(const struct client *client, double *grace_ends_ms)
{
    if (clock_tick() == client->slice_tick)
        return false;
    if (client->is_in_transaction && *grace_ends_ms == 0)
        *grace_ends_ms = clock_thread_ms() + TRANSACTION_GRACE_MS;
    return !client->is_in_transaction || clock_thread_ms() > *grace_ends_ms;
}

enum slice_end {
    SLICE_STARVED, /* Of input. */
    SLICE_USED_UP,
    SLICE_BLOCKED,
};

static enum slice_end run_slice(struct client *client)
{
    size_t output_end = client->output.length + SLICE_BYTES;
    double grace_ends_ms = 0;
    if (client->slice_loop_ms != uv_now(client->clients->loop)) {
        client->slice_loop_ms = uv_now(client->clients->loop);
        client->slice_tick = clock_tick();
    }
    for (bool is_first = true; client->phase == CLIENT_OPEN; is_first = false) {
        deliver_pushes(client);
        if (client->is_paused || is_backed_up(client))
            break;
        if (!is_first &&
            (client->output.length > output_end || is_out_of_time(client, &grace_ends_ms)))
            return SLICE_USED_UP;
        enum client_step step = client->protocol->step(client, is_first);
        if (step != STEP_TAKEN)
            return step == STEP_NEEDS_INPUT ? SLICE_STARVED : SLICE_BLOCKED;
    }
    return SLICE_BLOCKED;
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
    *bytes = uv_buf_init(clients->incoming, sizeof clients->incoming);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *bytes)
{
    struct client *client = stream->data;
    if (count < 0) {
        client->input_has_ended = true;
        client->has_gone |= count != UV_EOF || socket_peer_has_gone(&client->socket);
    }
    if (count > 0 && client->phase == CLIENT_OPEN)
        buffer_add(&client->input, (struct text){ bytes->base, (size_t)count });
    if (count)
        client_run(client);
}

/* Requests that cannot be run yet are left with the kernel, which slows their sender down. */
static void pace_reading(struct client *client, enum slice_end end)
{
    bool wants_input = !client->input_has_ended && end != SLICE_USED_UP &&
                       (end == SLICE_STARVED || !client->input.length ||
                        (client->is_paused && client->input.length < READ_AHEAD_BYTES));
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
    enum slice_end end = run_slice(client);
    bool is_starved = end == SLICE_STARVED;
    if (end == SLICE_USED_UP)
        clients_schedule(clients, client);
    if ((is_starved || client->is_long_polling) && client->input_has_ended)
        client->phase = CLIENT_LEAVING;
    bool was_backed_up = is_backed_up(client);
    tidy_input(client, is_starved);
    if (client->phase != CLIENT_CLOSED)
        flush(client);
    if (client->phase == CLIENT_LEAVING || client->phase == CLIENT_DRAINING)
        take_leave(client);
    if (client->has_gone && client->is_paused)
        client_close_if_gone(client);
    if (client->phase == CLIENT_CLOSED)
        return;
    if (was_backed_up && !is_backed_up(client))
        clients_schedule(clients, client);
    if (was_backed_up || client->phase != CLIENT_OPEN || client->protocol->sweep)
        clients_start_sweeping(clients);
    pace_reading(client, end);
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
        return client->protocol->sweep && client->protocol->sweep(client);
    }
    if (client->idle_sweeps <
        (client->phase == CLIENT_LEAVING && !is_backed_up(client) ? SWEEPS_TO_LEAVE : 2))
        return true;
    if (is_stalled)
        log_line(
            "warning: limit: dropped client %llu, which does not read its %zu bytes of replies "
            "(limits.client_queue_bytes)",
            (unsigned long long)client->id, unsent);
    client_close(client);
    return false;
}

struct client *client_new(struct clients *clients, const struct arrival *arrival)
{
    struct client *client = shared_new(sizeof *client, client_clear);
    client->id = ++clients->last_id;
    client->clients = clients;
    client->protocol = arrival->protocol;
    client->is_tcp = arrival->is_tcp;
    if (client->is_tcp)
        uv_tcp_init(clients->loop, &client->socket.tcp);
    else
        uv_pipe_init(clients->loop, &client->socket.pipe, 0);
    client->socket.handle.data = client;
    client->replies = &client->output;
    list_add(&clients->all, client);
    client->protocol->open(client, arrival->context, arrival->is_local);
    return client;
}

/* Reloads and the ledger need descriptors too, so clients leave them an eighth. */
static bool has_descriptors_for(size_t client_count)
{
    size_t limit = process_descriptor_limit();
    size_t spare = limit / 8;
    return client_count + (spare > LEAST_SPARE_DESCRIPTORS ? spare : LEAST_SPARE_DESCRIPTORS) <=
           limit;
}

void client_accept(struct clients *clients, uv_stream_t *server, const struct arrival *arrival)
{
    struct client *client = client_new(clients, arrival);
    if (uv_accept(server, &client->socket.stream) != 0) {
        client_close(client);
        return;
    }
    if (client->is_tcp) {
        uv_tcp_nodelay(&client->socket.tcp, 1);
        uv_tcp_keepalive(&client->socket.tcp, 1, 300);
    }
    bool has_descriptors = has_descriptors_for(clients->all.count);
    if (!has_descriptors)
        client_refuse(client, TOO_MANY_CLIENTS " (the process's limit on open files)");
    else if (clients->all.count > clients->limits.clients)
        client_refuse(client, TOO_MANY_CLIENTS " (limits.clients)");
    client_run(client);
    /* It cannot be given the time to read that. */
    if (!has_descriptors)
        client_close(client);
}

void client_pause(struct client *client, struct pause pause)
{
    client->pause = pause;
    client->is_paused = true;
    shared_ref(client);
}

void client_close_if_gone(struct client *client)
{
    if (!client->pause.is_for_write && (client->has_gone || socket_peer_has_gone(&client->socket)))
        client_close(client);
}

void client_resume(struct client *client, struct buffer *reply)
{
    /* So that a writer's cache is right by the time that it has its answer. */
    deliver_pushes(client);
    client->is_paused = false;
    client->pause = (struct pause){ 0 };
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
                 (unsigned long long)client->id);
        client_close(client);
        return;
    }
    buffer_add(&client->pushes, message);
    clients_schedule(client->clients, client);
}
