#include "server/commands/generators.h"

#include "server/commands/address.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/load/generate.h"
#include "server/load/manage.h"
#include "server/net/client.h"
#include "server/reload/reloader.h"

enum {
    MAX_GENERATORS = 256
};

struct registration {
    struct hook *hook;
    uint64_t owner;  /* The connection that registered it. */
    uint64_t reader; /* The one that last asked for a batch. */
    struct deferred *waiter;
    uv_timer_t timeout;
};

static struct registration *find_registration(const registration_list *registrations,
                                              struct text pack)
{
    list_each (registration, registrations)
        if (text_equal((*registration)->hook->item.name, pack))
            return *registration;
    return NULL;
}

static struct registration *require_registration(struct call *call)
{
    struct registration *registration =
        find_registration(&call->services->generators, call->arguments[0]);
    if (!registration)
        reply_error(&call->reply, "ERR no generator is registered for the pack \"%.*s\"",
                    TEXT_SHOWN(call->arguments[0]));
    return registration;
}

/* None is nil. */
static void end_wait(struct registration *registration, struct text batch)
{
    struct deferred *waiter = registration->waiter;
    if (!waiter)
        return;
    registration->waiter = NULL;
    uv_timer_stop(&registration->timeout);
    deferred_session(waiter)->client->is_long_polling = false;
    deferred_answer(waiter, batch);
}

static void on_registration_closed(uv_handle_t *handle)
{
    struct registration *registration = handle->data;
    shared_unref(registration->hook);
    free(registration);
}

static void remove_registration(struct services *services, struct registration *registration)
{
    list_remove(&services->generators, registration);
    reloader_remove_hook(services->reloader, registration->hook);
    hook_close(registration->hook);
    end_wait(registration, NO_TEXT);
    uv_close((uv_handle_t *)&registration->timeout, on_registration_closed);
}

void generators_leave(struct services *services, uint64_t client_id)
{
    for (size_t i = services->generators.count; i--;) {
        struct registration *registration = services->generators.items[i];
        if (registration->owner == client_id)
            remove_registration(services, registration);
        else if (registration->reader == client_id)
            end_wait(registration, NO_TEXT);
    }
}

static bool has_open_batch(const struct registration *registration)
{
    const struct batch *batch = hook_batch(registration->hook, false);
    shared_unref(batch);
    return batch != NULL;
}

bool generators_hold_batch(const registration_list *registrations, uint64_t client_id)
{
    list_each (registration, registrations)
        if (((*registration)->reader == client_id || (*registration)->owner == client_id) &&
            has_open_batch(*registration))
            return true;
    return false;
}

static void deliver(struct services *services, struct registration *registration)
{
    const struct batch *batch = registration->waiter ? hook_batch(registration->hook, true) : NULL;
    const struct client *reader = clients_find(&services->clients, registration->reader);
    if (batch)
        end_wait(registration, blob_text(batch->json));
    /* Its plugin is waiting for a write of its own, so it could only time out. */
    else if (reader && session_of(reader)->awaits_load && has_open_batch(registration))
        hook_fall_behind(registration->hook, false);
    shared_unref(batch);
}

void generators_deliver(struct services *services)
{
    list_each (registration, &services->generators)
        deliver(services, *registration);
}

void command_generate_register(struct call *call)
{
    struct services *services = call->services;
    struct text name = call->arguments[1];
    const struct store *store;
    if (!address_find_store(call, call->arguments[0], &store))
        return;
    /* A restarted plugin takes over its pack, and from its dead connection. */
    const struct pack_info *pack = pack_order_find(call->registry->packs, name);
    struct registration *registration = find_registration(&services->generators, name);
    struct error error = { 0 };
    if (!registration && services->generators.count >= MAX_GENERATORS)
        error_set(&error, "limit: more than %d generators", MAX_GENERATORS);
    else if (text_equal(name, TEXT(EDITS_PACK)))
        error_set(&error, "the pack " EDITS_PACK " is kept for REF.SET");
    else if (!pack || pack->path || pack->is_writable)
        check_new_pack_name(call->registry->packs, name, &error);
    if (error.message) {
        call_fail(call, &error);
        return;
    }
    if (registration)
        remove_registration(services, registration);
    registration = xcalloc(1, sizeof *registration);
    registration->hook = hook_new(name);
    registration->hook->store = xstrdup(store->type->name);
    registration->hook->timeout_ms = services->config->generate_timeout_ms;
    reloader_add_hook(services->reloader, registration->hook);
    registration->owner = registration->reader = call->session->id;
    uv_timer_init(services->loop, &registration->timeout);
    registration->timeout.data = registration;
    list_add(&services->generators, registration);
    reply_ok(&call->reply);
}

void command_generate_unregister(struct call *call)
{
    struct registration *registration = require_registration(call);
    if (!registration)
        return;
    remove_registration(call->services, registration);
    reply_ok(&call->reply);
}

static void on_timeout(uv_timer_t *timer)
{
    end_wait(timer->data, NO_TEXT);
}

void command_generate_next(struct call *call)
{
    int64_t wait_ms = 0;
    struct registration *registration = require_registration(call);
    if (!registration || (call->count > 1 && !call_integer(call, call->arguments[1], &wait_ms)))
        return;
    end_wait(registration, NO_TEXT);
    registration->reader = call->session->id;
    registration->waiter = call_defer(call, false);
    call->session->client->is_long_polling = true;
    if (wait_ms > 0)
        uv_timer_start(&registration->timeout, on_timeout, (uint64_t)wait_ms, 0);
    if (hook_listen(registration->hook))
        reloader_wake(call->services->reloader);
    deliver(call->services, registration);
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
            reply_ok(&call->reply);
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
    struct registration *registration = require_registration(call);
    if (!registration)
        return;
    call->subject = registration->hook;
    deferred_run(call_defer(call, false), take_answer, NULL);
}
