#include "server/commands/change_waiters.h"

#include "server/commands/access.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/events/announcement.h"

enum {
    SLICE_NANOSECONDS = 1000000,
    KEEP_LATEST_MS = 1000,
};

/* One reply, for all who ask the same. */
struct change_answer {
    struct item item;
    struct job job;
    struct services *services;
    const struct missed *missed;     /* Until it is written. */
    const struct registry *registry; /* Likewise, if it has values. */
    bool has_values;
    size_t max_bytes;
    struct buffer json;
    bool is_written;
    change_waiter_list waiters; /* Until then. Holds references. */
};

struct change_waiter {
    struct shared shared;      /* Its timer holds one reference, until it is closed. */
    struct deferred *deferred; /* NULL once the wait is over. */
    uv_timer_t timer;
    bool wants_values;
    char *store;                  /* Folded, or NULL for all. */
    size_t slot;                  /* Among those asleep, while it has no answer. */
    struct change_answer *answer; /* Holds a reference. */
};

static struct change_answer *answer_of(struct job *job)
{
    return (struct change_answer *)((char *)job - offsetof(struct change_answer, job));
}

static void release_inputs(struct change_answer *answer)
{
    shared_unref(answer->missed);
    shared_unref(answer->registry);
    answer->missed = NULL;
    answer->registry = NULL;
}

static void answer_clear(void *object)
{
    release_inputs(object);
    buffer_clear(&((struct change_answer *)object)->json);
}

static bool write_within(struct change_answer *answer, size_t max_bytes)
{
    bool fits = missed_write_within(&answer->json, answer->missed, answer->registry, max_bytes);
    if (!fits)
        buffer_clear(&answer->json);
    return fits;
}

/* Also releases the registry, since this may be the last reference to a generation. */
static void write_answer(struct job *job)
{
    struct change_answer *answer = answer_of(job);
    if (!write_within(answer, answer->max_bytes))
        missed_write_too_large(&answer->json, answer->missed, answer->has_values);
    release_inputs(answer);
}

static void reply_answer(struct call *call)
{
    reply_value(&call->reply, buffer_text(&((const struct change_answer *)call->subject)->json));
}

static void on_timer_closed(uv_handle_t *timer)
{
    shared_unref(timer->data);
}

/* Returns its call, for the caller to end, with the answer as its subject. */
static struct deferred *end_wait(struct change_waiter *waiter)
{
    struct deferred *deferred = waiter->deferred;
    struct session *session = deferred_session(deferred);
    session->change_waiter = NULL;
    session->client->is_long_polling = false;
    deferred_call(deferred)->subject = waiter->answer;
    waiter->answer = NULL;
    waiter->deferred = NULL;
    uv_close((uv_handle_t *)&waiter->timer, on_timer_closed);
    return deferred;
}

/* The commit that ends a wait may be the one that takes a token's right away. */
static bool may_still_read(const struct change_waiter *waiter)
{
    const struct session *session = deferred_session(waiter->deferred);
    struct call *call = deferred_call(waiter->deferred);
    if (!waiter->store || !session->token_name)
        return true;
    call->permissions = session_permissions(session);
    return call_may(call, RIGHT_READ, CATEGORY_STORES, text_of(waiter->store));
}

static void deliver(struct change_waiter *waiter)
{
    bool is_allowed = may_still_read(waiter);
    bool is_long = waiter->answer->json.length > SLOW_COPY_BYTE_COUNT;
    struct deferred *deferred = end_wait(waiter);
    if (is_allowed && is_long) {
        deferred_run(deferred, reply_answer, NULL);
        return;
    }
    if (is_allowed)
        reply_answer(deferred_call(deferred));
    deferred_finish(deferred);
}

static void deliver_due(uv_idle_t *idle)
{
    change_waiter_list *due = &((struct change_waiters *)idle->data)->due;
    uint64_t deadline = uv_hrtime() + SLICE_NANOSECONDS;
    size_t served = 0;
    while (served < due->count && (!served || uv_hrtime() < deadline)) {
        struct change_waiter *waiter = due->items[served++];
        if (waiter->deferred)
            deliver(waiter);
        shared_unref(waiter);
    }
    list_drop_front(due, served);
    if (!due->count)
        uv_idle_stop(idle);
}

static bool is_listening(const struct change_waiter *waiter)
{
    return waiter->deferred && !deferred_is_abandoned(waiter->deferred);
}

static void make_due(struct change_waiters *waiters, struct change_waiter *waiter)
{
    if (!is_listening(waiter))
        return;
    list_add(&waiters->due, shared_ref(waiter));
    uv_idle_start(&waiters->idle, deliver_due);
}

/* Accepts NULL. */
static void forget(struct change_waiters *waiters, struct change_answer *answer)
{
    if (answer)
        table_remove(&waiters->answers, &answer->item);
}

static void forget_latest(uv_timer_t *expiry)
{
    struct change_waiters *waiters = expiry->data;
    for (size_t i = 0; i < COUNT_OF(waiters->latest); i++) {
        forget(waiters, waiters->latest[i]);
        waiters->latest[i] = NULL;
    }
}

static void keep_as_latest(struct change_waiters *waiters, struct change_answer *answer)
{
    forget(waiters, waiters->latest[answer->has_values]);
    waiters->latest[answer->has_values] = answer;
    uv_timer_start(&waiters->expiry, forget_latest, KEEP_LATEST_MS, 0);
}

static enum job_demand demand(struct job *job, bool has_waited)
{
    (void)has_waited;
    list_each (waiter, &answer_of(job)->waiters)
        if (is_listening(*waiter))
            return JOB_WANTED;
    return JOB_DROPPED;
}

static void on_written(struct job *job)
{
    struct change_answer *answer = answer_of(job);
    struct change_waiters *waiters = &answer->services->change_waiters;
    answer->is_written = answer->json.length > 0;
    list_each (waiter, &answer->waiters)
        make_due(waiters, *waiter);
    shared_list_clear(&answer->waiters);
    if (answer->is_written && !uv_is_closing((uv_handle_t *)&waiters->idle))
        keep_as_latest(waiters, answer);
    else
        forget(waiters, answer);
}

/* For the caller to unref. A small one is written at once. Any other must be given to a waiter. */
static struct change_answer *find_answer(struct services *services, const struct missed *missed,
                                         const struct registry *registry, size_t max_bytes)
{
    struct change_waiters *waiters = &services->change_waiters;
    const uint64_t question[] = { missed->generation, missed->messages.count, registry != NULL,
                                  max_bytes };
    struct buffer name = { 0 };
    buffer_add(&name, (struct text){ (const char *)question, sizeof question });
    buffer_add_string(&name, missed->store ? missed->store : "");
    struct change_answer *known = table_find(&waiters->answers, buffer_text(&name));
    struct change_answer *answer =
        known ? shared_ref(known) : item_new(sizeof *answer, buffer_text(&name), answer_clear);
    buffer_clear(&name);
    if (known)
        return answer;
    answer->services = services;
    answer->missed = shared_ref(missed);
    answer->registry = shared_ref(registry);
    answer->has_values = registry != NULL;
    answer->max_bytes = max_bytes;
    /* With no messages it is short, and its name would not tell one reason from another. */
    if (!missed->messages.count) {
        write_answer(&answer->job);
        answer->is_written = true;
        return answer;
    }
    table_put(&waiters->answers, answer);
    answer->is_written =
        missed->bytes <= SLOW_CHECK_BYTE_COUNT &&
        write_within(answer, max_bytes < SLOW_BYTE_COUNT ? max_bytes : SLOW_BYTE_COUNT);
    if (answer->is_written) {
        release_inputs(answer);
        keep_as_latest(waiters, answer);
    }
    return answer;
}

static void give_answer(struct change_waiter *waiter, struct change_answer *answer)
{
    waiter->answer = shared_ref(answer);
    deferred_call(waiter->deferred)->reply.max_bytes = answer->max_bytes;
    if (answer->is_written) {
        make_due(&answer->services->change_waiters, waiter);
        return;
    }
    list_add(&answer->waiters, shared_ref(waiter));
    if (answer->waiters.count > 1)
        return;
    answer->job = (struct job){ .lane = &answer->services->change_waiters,
                                .work = write_answer,
                                .on_done = on_written,
                                .demand = demand };
    workers_add(&answer->services->workers, &answer->job);
}

/* For the caller to unref. It reaches from so many commits ago to the present. */
static struct change_answer *find_present_answer(struct services *services, uint64_t commits,
                                                 const struct change_waiter *waiter)
{
    uint64_t generation = services->registry->generation;
    char *cursor = cursor_format(services->feed.run_id, generation - commits);
    struct missed *missed = feed_since(&services->feed, generation, generation, text_of(cursor));
    missed->store = waiter->store ? xstrdup(waiter->store) : NULL;
    struct change_answer *answer =
        find_answer(services, missed, waiter->wants_values ? services->registry : NULL,
                    services->config->limits.client_queue_bytes);
    shared_unref(missed);
    free(cursor);
    return answer;
}

static void remove_asleep(struct change_waiters *waiters, const struct change_waiter *waiter)
{
    struct change_waiter *last = waiters->asleep.items[--waiters->asleep.count];
    last->slot = waiter->slot;
    waiters->asleep.items[last->slot] = last;
}

static void on_timeout(uv_timer_t *timer)
{
    struct change_waiter *waiter = timer->data;
    struct services *services = deferred_session(waiter->deferred)->services;
    if (waiter->answer)
        return;
    remove_asleep(&services->change_waiters, waiter);
    struct change_answer *answer = find_present_answer(services, 0, waiter);
    give_answer(waiter, answer);
    shared_unref(answer);
}

static void waiter_clear(void *object)
{
    free(((struct change_waiter *)object)->store);
}

static struct change_waiter *waiter_new(struct call *call, const struct missed *missed)
{
    struct change_waiter *waiter = shared_new(sizeof *waiter, waiter_clear);
    waiter->store = missed->store ? xstrdup(missed->store) : NULL;
    waiter->deferred = call_defer_without_registry(call);
    uv_timer_init(call->services->loop, &waiter->timer);
    waiter->timer.data = waiter;
    call->session->change_waiter = waiter;
    return waiter;
}

void change_waiters_answer(struct call *call, const struct missed *missed, bool wants_values)
{
    struct change_answer *answer = find_answer(
        call->services, missed, wants_values ? call->registry : NULL, call->reply.max_bytes);
    if (answer->is_written && answer->json.length <= SLOW_COPY_BYTE_COUNT)
        reply_value(&call->reply, buffer_text(&answer->json));
    else
        give_answer(waiter_new(call, missed), answer);
    shared_unref(answer);
}

void change_waiters_add(struct call *call, const struct missed *missed, bool wants_values,
                        uint64_t wait_ms)
{
    struct change_waiters *waiters = &call->services->change_waiters;
    struct client *client = call->session->client;
    struct change_waiter *waiter = waiter_new(call, missed);
    waiter->wants_values = wants_values;
    waiter->slot = waiters->asleep.count;
    list_add(&waiters->asleep, waiter);
    call->session->awaits_commit = true;
    /* Over TCP, a client that has gone looks like one that has only ended its input. */
    client->is_long_polling =
        call->session->protocol == PROTOCOL_HTTP || (client->is_tcp && !wait_ms);
    /* The loop's time stands still during a turn, and is rounded down. */
    uv_update_time(call->services->loop);
    if (wait_ms)
        uv_timer_start(&waiter->timer, on_timeout, wait_ms + 1, 0);
}

void change_waiters_wake(struct services *services)
{
    struct change_waiters *waiters = &services->change_waiters;
    struct table by_store[2] = { 0 };
    LIST(struct change_answer *) answers = { 0 };
    while (waiters->asleep.count) {
        struct change_waiter *waiter = waiters->asleep.items[--waiters->asleep.count];
        /* An answer that only a closed connection waits for would be dropped. */
        if (!is_listening(waiter)) {
            deferred_finish(end_wait(waiter));
            continue;
        }
        struct text store = text_of(waiter->store ? waiter->store : "");
        struct change_answer *answer = table_get_pointer(&by_store[waiter->wants_values], store);
        if (!answer) {
            answer = find_present_answer(services, 1, waiter);
            list_add(&answers, answer);
            table_set_pointer(&by_store[waiter->wants_values], store, answer);
        }
        give_answer(waiter, answer);
    }
    table_clear(&by_store[false]);
    table_clear(&by_store[true]);
    shared_list_clear(&answers);
}

void change_waiters_leave(struct session *session)
{
    struct change_waiter *waiter = session->change_waiter;
    if (!waiter)
        return;
    if (!waiter->answer)
        remove_asleep(&session->services->change_waiters, waiter);
    deferred_finish(end_wait(waiter));
}

void change_waiters_init(struct change_waiters *waiters, uv_loop_t *loop)
{
    uv_idle_init(loop, &waiters->idle);
    uv_timer_init(loop, &waiters->expiry);
    waiters->idle.data = waiters->expiry.data = waiters;
}

void change_waiters_close(struct change_waiters *waiters)
{
    shared_list_clear(&waiters->due);
    while (waiters->asleep.count)
        change_waiters_leave(deferred_session(waiters->asleep.items[0]->deferred));
    list_clear(&waiters->asleep);
    forget_latest(&waiters->expiry);
    uv_close((uv_handle_t *)&waiters->expiry, NULL);
    uv_close((uv_handle_t *)&waiters->idle, NULL);
}
