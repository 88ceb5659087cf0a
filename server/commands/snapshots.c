#include "server/commands/snapshots.h"

#include "codecs/json/write.h"
#include "server/commands/deferred.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"

enum {
    SLICE_NANOSECONDS = 1000000,
    /* So that those whose connections have closed are let go. */
    LONGEST_SLEEP_MS = 5000,
    MAX_READ_BYTES = 4 << 20,
};

struct follower {
    struct deferred *deferred;
    struct edition_wish wish;
    /* What it has. The generation is 0 unless its cursor is of this run. */
    struct snapshot_id id;
    uint64_t generation;
    uint64_t deadline_ms; /* Until which it waits for something else than that. */
};

/* The subject of a reply. */
struct delivery {
    struct shared shared;
    const struct edition *edition;
    char run_id[RUN_ID_BYTES];
    bool is_whole;
    bool is_news;
};

static void delivery_clear(void *object)
{
    shared_unref(((struct delivery *)object)->edition);
}

static void reply_edition(struct call *call)
{
    const struct delivery *delivery = call->subject;
    const struct edition *edition = delivery->edition;
    const struct snapshot_file *file = edition->file;
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "id", snapshot_id_show(file->facts.id.bytes).digits);
    json_put_string(&json, "path", file->path);
    json_put_integer(&json, "bytes", (int64_t)file->facts.length);
    json_put_integer(&json, "generation", (int64_t)edition->generation);
    cursor_put(&json, delivery->run_id, edition->generation);
    json_put_string(&json, "ledger_id", call->ledger_id);
    if (delivery->is_whole) {
        buffer_add_char(&json, '}');
        reply_json(&call->reply, &json);
        return;
    }
    json_put_bool(&json, "changed", delivery->is_news);
    buffer_add_char(&json, '}');
    reply_array(&call->reply, 2);
    reply_json(&call->reply, &json);
    reply_bytes(&call->reply, delivery->is_news ? blob_text(edition->delta) : NO_TEXT);
}

static void deliver(const struct services *services, const struct follower *follower,
                    const struct edition *edition, bool is_news)
{
    struct call *call = deferred_call(follower->deferred);
    struct delivery *delivery = call->subject = shared_new(sizeof *delivery, delivery_clear);
    delivery->edition = shared_ref(edition);
    delivery->is_whole = follower->wish.is_whole;
    delivery->is_news = is_news;
    memcpy(delivery->run_id, services->feed.run_id, sizeof delivery->run_id);
    if (is_news && blob_text(edition->delta).length > SLOW_COPY_BYTE_COUNT) {
        deferred_run(follower->deferred, reply_edition, NULL);
        return;
    }
    reply_edition(call);
    deferred_finish(follower->deferred);
}

/* Returns whether it has been answered. */
static bool attempt(struct services *services, struct follower *follower)
{
    if (deferred_is_abandoned(follower->deferred)) {
        deferred_finish(follower->deferred);
        return true;
    }
    /* It is never told that nothing has changed while an edition is being made. */
    struct edition_wish *wish = &follower->wish;
    if (wish->least_generation == follower->generation)
        wish->least_generation = services->registry->generation;
    struct error error = { 0 };
    const struct edition *edition = keeper_ask(services->keeper, *wish, &error);
    bool is_news = edition && (edition->generation != follower->generation ||
                               strcmp(snapshot_id_show(edition->file->facts.id.bytes).digits,
                                      follower->id.digits) != 0);
    bool is_over = edition ? is_news || uv_now(services->loop) >= follower->deadline_ms
                           : error.message != NULL;
    if (is_over)
        deferred_session(follower->deferred)->client->is_long_polling = false;
    if (is_over && edition)
        deliver(services, follower, edition, is_news);
    else if (is_over)
        deferred_fail(follower->deferred, &error);
    error_clear(&error);
    return is_over;
}

static void take_round(uv_timer_t *timer);

/* One whose time was up before the round waits for the keeper, and not for the clock. */
static void sleep_until_due(struct followers *followers)
{
    uint64_t now = uv_now(followers->timer.loop);
    uint64_t due = now + LONGEST_SLEEP_MS;
    list_each (follower, &followers->all)
        if ((*follower)->deadline_ms > followers->round_ms && (*follower)->deadline_ms < due)
            due = (*follower)->deadline_ms;
    if (followers->all.count)
        uv_timer_start(&followers->timer, take_round, due > now ? due - now : 0, 0);
}

/* From the last to the first, a slice at a time. */
static void take_round(uv_timer_t *timer)
{
    struct services *services = timer->data;
    struct followers *followers = &services->followers;
    uint64_t slice_end = uv_hrtime() + SLICE_NANOSECONDS;
    if (!followers->next) {
        followers->next = followers->all.count;
        followers->round_ms = uv_now(timer->loop);
    }
    while (followers->next && uv_hrtime() < slice_end) {
        struct follower **follower = &followers->all.items[--followers->next];
        if (!attempt(services, *follower))
            continue;
        free(*follower);
        *follower = followers->all.items[--followers->all.count];
    }
    if (followers->next)
        uv_timer_start(timer, take_round, 1, 0);
    else
        sleep_until_due(followers);
}

void followers_wake(void *services)
{
    struct followers *followers = &((struct services *)services)->followers;
    followers->next = 0;
    take_round(&followers->timer);
}

void followers_init(struct services *services)
{
    uv_timer_init(services->loop, &services->followers.timer);
    services->followers.timer.data = services;
}

void followers_close(struct services *services)
{
    struct followers *followers = &services->followers;
    list_each (follower, &followers->all) {
        deferred_finish((*follower)->deferred);
        free(*follower);
    }
    list_clear(&followers->all);
    uv_close((uv_handle_t *)&followers->timer, NULL);
}

static void follow(struct call *call, struct follower wanted)
{
    struct services *services = call->services;
    struct followers *followers = &services->followers;
    struct follower *follower = xmalloc(sizeof *follower);
    *follower = wanted;
    follower->wish.least_generation = call->registry->generation;
    follower->deferred = call_defer_without_registry(call);
    call->session->client->is_long_polling = follower->deadline_ms == UINT64_MAX;
    if (attempt(services, follower)) {
        free(follower);
        return;
    }
    list_add(&followers->all, follower);
    call->session->awaits_commit = true;
    uint64_t now = uv_now(services->loop);
    uint64_t due_in = uv_is_active((uv_handle_t *)&followers->timer)
                          ? uv_timer_get_due_in(&followers->timer)
                          : LONGEST_SLEEP_MS;
    if (follower->deadline_ms > now && follower->deadline_ms - now < due_in)
        due_in = follower->deadline_ms - now;
    uv_timer_start(&followers->timer, take_round, due_in, 0);
}

void command_snapshot_save(struct call *call)
{
    keeper_check_file(call->services->keeper);
    follow(call, (struct follower){ .wish.is_whole = true });
}

static uint64_t generation_at(const struct call *call, struct text cursor)
{
    int64_t number;
    return text_equal(text_cut(&cursor, '-'), text_of(call->services->feed.run_id)) &&
                   text_to_integer(cursor, &number) && number > 0
               ? (uint64_t)number
               : 0;
}

void command_snapshot_follow(struct call *call)
{
    struct follower follower = { 0 };
    int64_t wait_ms;
    if (call->count == 1) {
        call_fail_usage(call);
        return;
    }
    if (call->count > 2) {
        if (!call_milliseconds(call, call->arguments[2], &wait_ms))
            return;
        /* The loop's time is rounded down. */
        follower.deadline_ms =
            wait_ms ? uv_now(call->services->loop) + (uint64_t)wait_ms + 1 : UINT64_MAX;
    }
    if (call->count && call->arguments[0].length < sizeof follower.id.digits) {
        text_place(follower.id.digits, call->arguments[0]);
        follower.generation = generation_at(call, call->arguments[1]);
    }
    keeper_check_file(call->services->keeper);
    follow(call, follower);
}

static void read_part(struct call *call)
{
    const struct snapshot_file *file = call->subject;
    int64_t offset;
    int64_t length;
    if (!call_integer(call, call->arguments[1], &offset) ||
        !call_integer(call, call->arguments[2], &length))
        return;
    if (offset < 0 || length < 0 || (uint64_t)offset > file->facts.length) {
        reply_error(&call->reply, "ERR the range is outside the snapshot, which has %zu bytes",
                    file->facts.length);
        return;
    }
    const size_t bounds[] = { file->facts.length - (size_t)offset, MAX_READ_BYTES,
                              call->reply.max_bytes / 2 };
    size_t count = (size_t)length;
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        count = bounds[i] < count ? bounds[i] : count;
    struct buffer bytes = { 0 };
    int failure = open_file_read(file->open, (uint64_t)offset, count, &bytes);
    if (failure)
        reply_error(&call->reply, "ERR cannot read %s: %s", file->path, errno_text(failure));
    else
        reply_bytes(&call->reply, buffer_text(&bytes));
    buffer_clear(&bytes);
}

void command_snapshot_read(struct call *call)
{
    const struct snapshot_file *file = keeper_lend_file(call->services->keeper);
    if (!file || !text_is(call->arguments[0], snapshot_id_show(file->facts.id.bytes).digits)) {
        reply_error(&call->reply, "GONE the daemon has no snapshot of that id, or a newer one");
        return;
    }
    call->subject = (void *)file;
    deferred_run(call_defer(call, false), read_part, NULL);
}
