#include "server/commands/generators.h"

#include "server/commands/address.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/daemon.h"
#include "server/load/generate.h"
#include "server/load/operations.h"
#include "server/net/client.h"
#include "server/reload/reloader.h"

enum {
    MAX_GENERATORS = 256
};

struct generator_seat {
    struct hook *hook;
    uint64_t owner;  /* The connection that registered it. */
    uint64_t reader; /* The one that last asked for a batch. */
    struct deferred *waiter;
    uv_timer_t patience;
};

static struct generator_seat *find_seat(const generator_seats *seats, struct text pack)
{
    list_each (seat, seats)
        if (text_equal((*seat)->hook->item.key, pack))
            return *seat;
    return NULL;
}

static struct generator_seat *require_seat(struct call *call)
{
    struct generator_seat *seat = find_seat(&call->daemon->generators, call->arguments[0]);
    if (!seat)
        reply_error(&call->reply, "ERR no generator is registered for the pack \"%.*s\"",
                    TEXT_SHOWN(call->arguments[0]));
    return seat;
}

/* None is nil. */
static void end_wait(struct generator_seat *seat, struct text batch)
{
    struct deferred *waiter = seat->waiter;
    if (!waiter)
        return;
    seat->waiter = NULL;
    uv_timer_stop(&seat->patience);
    deferred_session(waiter)->awaits_batch = false;
    deferred_answer(waiter, batch);
}

static void on_seat_closed(uv_handle_t *handle)
{
    struct generator_seat *seat = handle->data;
    shared_unref(seat->hook);
    free(seat);
}

static void remove_seat(generator_seats *seats, struct generator_seat *seat)
{
    size_t kept = 0;
    list_each (other, seats)
        if (*other != seat)
            seats->items[kept++] = *other;
    seats->count = kept;
    hook_close(seat->hook);
    end_wait(seat, NO_TEXT);
    uv_close((uv_handle_t *)&seat->patience, on_seat_closed);
}

void generators_leave(struct daemon *daemon, uint64_t client_id)
{
    for (size_t i = daemon->generators.count; i--;) {
        struct generator_seat *seat = daemon->generators.items[i];
        if (seat->owner == client_id)
            remove_seat(&daemon->generators, seat);
        else if (seat->reader == client_id)
            end_wait(seat, NO_TEXT);
    }
}

void generators_list_hooks(const generator_seats *seats, hook_list *hooks)
{
    list_each (seat, seats)
        list_add(hooks, shared_ref((*seat)->hook));
}

static bool has_open_batch(const struct generator_seat *seat)
{
    const struct batch *batch = hook_batch(seat->hook, false);
    shared_unref(batch);
    return batch != NULL;
}

bool generators_hold_batch(const generator_seats *seats, uint64_t client_id)
{
    list_each (seat, seats)
        if (((*seat)->reader == client_id || (*seat)->owner == client_id) && has_open_batch(*seat))
            return true;
    return false;
}

static void deliver(struct daemon *daemon, struct generator_seat *seat)
{
    const struct batch *batch = seat->waiter ? hook_batch(seat->hook, true) : NULL;
    const struct client *reader = clients_find(&daemon->clients, seat->reader);
    if (batch)
        end_wait(seat, blob_text(batch->json));
    /* Its plugin is waiting for a write of its own, so it could only time out. */
    else if (reader && reader->session.awaits_load && has_open_batch(seat))
        hook_fall_behind(seat->hook, false);
    shared_unref(batch);
}

void generators_deliver(struct daemon *daemon)
{
    list_each (seat, &daemon->generators)
        deliver(daemon, *seat);
}

void command_generate_register(struct call *call)
{
    struct daemon *daemon = call->daemon;
    struct text name = call->arguments[1];
    const struct store *store;
    if (!address_find_store(call, call->arguments[0], &store))
        return;
    /* A restarted plugin takes over its pack, and from its dead connection. */
    const struct pack_info *pack = pack_order_find(call->registry->packs, name);
    struct generator_seat *seat = find_seat(&daemon->generators, name);
    struct error error = { 0 };
    if (!seat && daemon->generators.count >= MAX_GENERATORS)
        error_set(&error, "ERR limit: more than %d generators", MAX_GENERATORS);
    else if (!pack || pack->path || pack->is_writable)
        check_new_pack_name(call->registry->packs, name, &error);
    if (error.message) {
        reply_error(&call->reply, "%s", error.message);
        error_clear(&error);
        return;
    }
    if (seat)
        remove_seat(&daemon->generators, seat);
    seat = xcalloc(1, sizeof *seat);
    seat->hook = hook_new(name);
    seat->hook->store = xstrdup(store->type->name);
    seat->hook->timeout_ms = daemon->config->generate_timeout_ms;
    seat->hook->on_batch = reloader_batch_posted;
    seat->hook->context = daemon->reloader;
    seat->owner = seat->reader = call->session->id;
    uv_timer_init(&daemon->loop, &seat->patience);
    seat->patience.data = seat;
    list_add(&daemon->generators, seat);
    command_accept(call);
}

void command_generate_unregister(struct call *call)
{
    struct generator_seat *seat = require_seat(call);
    if (!seat)
        return;
    remove_seat(&call->daemon->generators, seat);
    command_accept(call);
}

static void on_patience_ended(uv_timer_t *timer)
{
    end_wait(timer->data, NO_TEXT);
}

void command_generate_next(struct call *call)
{
    int64_t wait_ms = 0;
    struct generator_seat *seat = require_seat(call);
    if (!seat || (call->count > 1 && !call_integer(call, call->arguments[1], &wait_ms)))
        return;
    end_wait(seat, NO_TEXT);
    seat->reader = call->session->id;
    seat->waiter = call_defer(call, false);
    call->session->awaits_batch = true;
    if (wait_ms > 0)
        uv_timer_start(&seat->patience, on_patience_ended, (uint64_t)wait_ms, 0);
    if (hook_listen(seat->hook))
        reloader_wake(call->daemon->reloader);
    deliver(call->daemon, seat);
}

static bool decode_answer(struct call *call, struct json_document *answer)
{
    problem_list problems = { 0 };
    /* The assets lie two levels down. */
    struct json_dialect dialect = { .max_depth = call->registry->rules->limits.nesting + 2 };
    bool ok = json_decode(call->arguments[2], dialect, (struct place){ 0 }, answer, &problems);
    if (!ok) {
        const struct problem *cause = problems.items[problems.count - 1];
        reply_error(&call->reply, "INVALID %u:%u: %s", cause->position.line, cause->position.column,
                    cause->message);
    }
    shared_list_clear(&problems);
    return ok;
}

/* Off the loop. An answer that is refused leaves the batch open for a better one. */
static void take_answer(struct call *call)
{
    struct hook *hook = call->subject;
    const struct batch *batch = hook_batch(hook, false);
    struct json_document answer = { 0 };
    struct error error = { 0 };
    int64_t id;
    bool is_open = batch && text_to_integer(call->arguments[1], &id) && (uint64_t)id == batch->id;
    if (is_open && decode_answer(call, &answer)) {
        if (!generate_read_answer(blob_text(answer.json), batch, call->registry->rules, NULL, NULL,
                                  &error))
            reply_error(&call->reply, "INVALID %s", error.message);
        else if ((is_open = hook_answer(hook, batch, answer.json)))
            command_accept(call);
    }
    if (!is_open)
        reply_error(&call->reply, "EXPIRED no commit is waiting for this batch; GENERATE.NEXT "
                                  "gives the whole store again");
    error_clear(&error);
    json_document_clear(&answer);
    shared_unref(batch);
}

void command_generate_reply(struct call *call)
{
    struct generator_seat *seat = require_seat(call);
    if (!seat)
        return;
    call->subject = seat->hook;
    deferred_run(call_defer(call, false), take_answer, NULL);
}
