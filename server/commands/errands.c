#include "server/commands/errands.h"

#include "server/commands/services.h"
#include "server/commands/session.h"
#include "server/os/log.h"

enum {
    SLICE_NANOSECONDS = 1000000,
    MAX_WAITING_COUNT = 1 << 18,
    MAX_WAITING_BYTES = 256 << 20,
    ITEMS_WORTH_A_THREAD = 512,
};

static void drop_first(struct errands *errands)
{
    struct errand *errand = errands->first;
    errands->first = errand->next;
    errands->count--;
    errands->bytes -= errand->bytes;
    shared_unref(errand);
}

void errands_clear(struct errands *errands)
{
    while (errands->first)
        drop_first(errands);
}

bool errands_step(struct session *session)
{
    struct errand *errand = session->errands.first;
    if (!errand || session->client->phase == CLIENT_CLOSED)
        return false;
    if (errand->step(errand, session))
        drop_first(&session->errands);
    return true;
}

/* Returns whether the time was enough. */
static bool run_until(struct session *session, uint64_t deadline)
{
    while (errands_step(session))
        if (uv_hrtime() > deadline)
            return false;
    return true;
}

static void make_round(uv_idle_t *idle)
{
    client_list *waiting = &((struct courier *)idle->data)->waiting;
    uint64_t deadline = uv_hrtime() + SLICE_NANOSECONDS;
    size_t served = 0;
    for (bool has_time = true; has_time && served < waiting->count;) {
        struct client *client = waiting->items[served++];
        has_time = run_until(session_of(client), deadline);
        if (has_time) {
            session_of(client)->errands.is_with_courier = false;
            shared_unref(client);
        } else {
            list_add(waiting, client);
        }
    }
    list_drop_front(waiting, served);
    if (!waiting->count)
        uv_idle_stop(idle);
}

void courier_init(struct courier *courier, uv_loop_t *loop)
{
    uv_idle_init(loop, &courier->idle);
    courier->idle.data = courier;
}

void courier_close(struct courier *courier)
{
    shared_list_clear(&courier->waiting);
    uv_close((uv_handle_t *)&courier->idle, NULL);
}

void errands_add(struct session *session, struct errand *errand)
{
    struct errands *errands = &session->errands;
    struct courier *courier = &session->services->courier;
    if (errands->count >= MAX_WAITING_COUNT || errands->bytes > MAX_WAITING_BYTES) {
        if (session->client->phase != CLIENT_CLOSED)
            log_line("warning: limit: dropped client %llu, whose messages come faster than they "
                     "can be sent",
                     (unsigned long long)session->id);
        client_close(session->client);
    }
    if (session->client->phase == CLIENT_CLOSED) {
        shared_unref(errand);
        return;
    }
    *(errands->first ? &errands->last->next : &errands->first) = errand;
    errands->last = errand;
    errands->count++;
    errands->bytes += errand->bytes;
    if (!errands->is_with_courier)
        list_add(&courier->waiting, shared_ref(session->client));
    errands->is_with_courier = true;
    uv_idle_start(&courier->idle, make_round);
}

/* Its end resumes the client, even one that has closed, since a paused client is never freed. */
struct late_reply {
    struct errand errand;
    struct client *client;
    struct buffer reply;
};

static bool end_at_once(struct errand *errand, struct session *session)
{
    (void)errand;
    (void)session;
    return true;
}

static void late_reply_clear(void *object)
{
    struct late_reply *late = object;
    client_resume(late->client, &late->reply);
}

void errands_resume(struct session *session, struct buffer *reply)
{
    if (!session->errands.first || run_until(session, uv_hrtime() + SLICE_NANOSECONDS)) {
        client_resume(session->client, reply);
        return;
    }
    struct late_reply *late = shared_new(sizeof *late, late_reply_clear);
    late->errand.step = end_at_once;
    late->client = session->client;
    late->reply = *reply;
    *reply = (struct buffer){ 0 };
    errands_add(session, &late->errand);
}

struct discarding {
    uv_work_t work;
    struct table table;
};

static void discard(uv_work_t *work)
{
    table_clear(&((struct discarding *)work)->table);
}

static void on_discarded(uv_work_t *work, int status)
{
    (void)status;
    free(work);
}

void table_discard(struct table *table, uv_loop_t *loop)
{
    if (table->count < ITEMS_WORTH_A_THREAD) {
        table_clear(table);
        return;
    }
    struct discarding *discarding = xcalloc(1, sizeof *discarding);
    discarding->table = *table;
    *table = (struct table){ 0 };
    uv_queue_work(loop, &discarding->work, discard, on_discarded);
}
