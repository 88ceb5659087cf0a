#include "server/mirror/mirror.h"

#include "server/mirror/publish.h"
#include "server/os/allocator.h"
#include "server/os/clock.h"
#include "server/os/log.h"
#include "server/os/sockets.h"

enum {
    /* Each holds a generation. Beyond this it is cheaper to reconcile with the last. */
    MAX_WAITING = 64,
    CHECK_MS = 500,
    /* Without a sign of life for so long, it cannot be said to follow. */
    SILENCE_MS = 2500,
    FIRST_RETRY_MS = 50,
    LONGEST_RETRY_MS = 1000,
    /* Finding out may take a reading of the whole mirror. */
    REFUSED_RETRY_MS = 2000,
};

const char *const mirror_state_names[MIRROR_STATE_COUNT] = { "reconciling", "following", "down",
                                                             "refused" };

typedef LIST(struct publication *) publication_list;

struct mirror {
    const struct config *config;
    char *shown;
    uv_thread_t thread;
    uv_work_t ending;

    /* The thread's own. */
    struct publisher publisher;
    struct publication *current;
    bool did_reconcile;

    uv_mutex_t lock; /* For the rest. */
    uv_cond_t has_news;
    publication_list waiting;
    bool is_stopping;
    int socket; /* -1 while there is none. */
    enum mirror_state state;
    char *error;
    uint64_t newest;
    uint64_t mirrored;
    uint64_t behind_since_ms; /* 0 while it is current. */
    uint64_t confirmed_ms;    /* When it was last found to follow. */
};

static void fall_behind(struct mirror *mirror)
{
    mirror->behind_since_ms = mirror->behind_since_ms ? mirror->behind_since_ms : clock_ms();
}

static void on_reconcile(void *context)
{
    struct mirror *mirror = context;
    mirror->did_reconcile = true;
    uv_mutex_lock(&mirror->lock);
    if (mirror->state == MIRROR_FOLLOWING)
        mirror->state = MIRROR_RECONCILING;
    fall_behind(mirror);
    uv_mutex_unlock(&mirror->lock);
}

static void on_found(void *context, uint64_t generation)
{
    struct mirror *mirror = context;
    uv_mutex_lock(&mirror->lock);
    mirror->mirrored = generation < mirror->newest ? generation : mirror->newest;
    if (mirror->state == MIRROR_FOLLOWING && !generation) {
        mirror->state = MIRROR_RECONCILING;
        fall_behind(mirror);
    }
    uv_mutex_unlock(&mirror->lock);
}

static bool set_socket(struct mirror *mirror, int socket)
{
    uv_mutex_lock(&mirror->lock);
    mirror->socket = socket;
    bool goes_on = !mirror->is_stopping;
    uv_mutex_unlock(&mirror->lock);
    return goes_on;
}

static void hang_up(struct mirror *mirror)
{
    set_socket(mirror, -1);
    if (mirror->publisher.link)
        redisFree(mirror->publisher.link);
    mirror->publisher.link = NULL;
    mirror->publisher.has_reconciled = false;
}

static bool be_connected(struct mirror *mirror, struct error *error)
{
    const struct publish_target *target = &mirror->config->publish;
    redisContext **link = &mirror->publisher.link;
    return *link || ((*link = link_connect(target, error)) &&
                     set_socket(mirror, (int)(*link)->fd) && link_log_in(*link, target, error));
}

/* Each trouble is logged once, after the status shows it. */
static void record(struct mirror *mirror, enum mirror_state state, const char *error)
{
    uint64_t generation = mirror->current->registry->generation;
    uv_mutex_lock(&mirror->lock);
    bool is_new_trouble =
        !mirror->is_stopping && error && !text_equal(text_of(error), text_of(mirror->error));
    mirror->state = state;
    string_replace(&mirror->error, xstrdup(error));
    if (state == MIRROR_FOLLOWING) {
        mirror->mirrored = generation;
        mirror->confirmed_ms = clock_ms();
        mirror->behind_since_ms = mirror->waiting.count ? mirror->waiting.items[0]->since_ms : 0;
    } else if (mirror->confirmed_ms &&
               (!mirror->behind_since_ms || mirror->confirmed_ms < mirror->behind_since_ms)) {
        mirror->behind_since_ms = mirror->confirmed_ms;
    }
    uv_mutex_unlock(&mirror->lock);
    if (is_new_trouble && state == MIRROR_REFUSED)
        log_line("error: publish: the mirror at %s is left alone, because %s", mirror->shown,
                 error);
    else if (is_new_trouble)
        log_line("warning: publish: %s: %s; trying again", mirror->shown, error);
    else if (state == MIRROR_FOLLOWING && mirror->did_reconcile)
        log_line("publish: %s is reconciled with generation %llu", mirror->shown,
                 (unsigned long long)generation);
}

/* A connection on which a transaction has failed is of no further use. */
static enum publish_outcome make_room(struct mirror *mirror, struct error *error)
{
    hang_up(mirror);
    return be_connected(mirror, error)
               ? publish_make_room(&mirror->publisher, mirror->current->registry, error)
               : PUBLISH_FAILED;
}

static enum publish_outcome publish(struct mirror *mirror, struct error *error)
{
    if (!be_connected(mirror, error))
        return PUBLISH_FAILED;
    enum publish_outcome outcome = publish_generation(&mirror->publisher, mirror->current, error);
    /* First what is gone makes room, and then what has shrunk. */
    for (int round = 0; outcome == PUBLISH_FULL && round < 2; round++) {
        struct error trouble = { 0 };
        on_reconcile(mirror);
        outcome = make_room(mirror, &trouble);
        if (outcome == PUBLISH_FULL)
            break;
        error_clear(error);
        *error = trouble;
        if (outcome == PUBLISH_DONE)
            outcome = publish_generation(&mirror->publisher, mirror->current, error);
    }
    return outcome;
}

static enum mirror_state attempt(struct mirror *mirror)
{
    static const enum mirror_state states[] = { [PUBLISH_DONE] = MIRROR_FOLLOWING,
                                                [PUBLISH_FAILED] = MIRROR_DOWN,
                                                [PUBLISH_FULL] = MIRROR_DOWN,
                                                [PUBLISH_REFUSED] = MIRROR_REFUSED };
    struct error error = { 0 };
    mirror->did_reconcile = false;
    enum mirror_state state = states[publish(mirror, &error)];
    if (state != MIRROR_FOLLOWING)
        hang_up(mirror);
    record(mirror, state, error.message);
    error_clear(&error);

    /* Its change set holds the generation before it too. */
    struct publication *done = mirror->current;
    mirror->current = publication_new(done->registry, NULL, NULL);
    shared_unref(done);
    if (mirror->did_reconcile)
        allocator_trim();
    return state;
}

/* Makes the next commit current, if one comes in time. With a mirror that is not following, that is
 * the last one, and the whole time is waited. Returns false at the end. */
static bool await_next(struct mirror *mirror, bool is_following, size_t timeout_ms)
{
    uint64_t deadline_ms = clock_ms() + timeout_ms;
    publication_list *waiting = &mirror->waiting;
    publication_list passed = { 0 };
    uv_mutex_lock(&mirror->lock);
    while (!mirror->is_stopping && !(is_following && waiting->count) &&
           condition_wait_until(&mirror->has_news, &mirror->lock, deadline_ms))
        continue;
    size_t taken =
        is_following && waiting->count && waiting->count < MAX_WAITING ? 1 : waiting->count;
    for (size_t i = 0; i < taken; i++) {
        list_add(&passed, mirror->current);
        mirror->current = waiting->items[i];
    }
    list_drop_front(waiting, taken);
    bool goes_on = !mirror->is_stopping;
    uv_mutex_unlock(&mirror->lock);
    shared_list_clear(&passed);
    return goes_on;
}

static void work(void *context)
{
    struct mirror *mirror = context;
    for (size_t retry_ms = FIRST_RETRY_MS;;) {
        enum mirror_state state = attempt(mirror);
        size_t timeout_ms = state == MIRROR_FOLLOWING ? CHECK_MS
                            : state == MIRROR_REFUSED ? REFUSED_RETRY_MS
                                                      : retry_ms;
        retry_ms = state != MIRROR_DOWN              ? FIRST_RETRY_MS
                   : 2 * retry_ms < LONGEST_RETRY_MS ? 2 * retry_ms
                                                     : LONGEST_RETRY_MS;
        if (!await_next(mirror, state == MIRROR_FOLLOWING, timeout_ms))
            break;
    }
    hang_up(mirror);
}

struct mirror *mirror_start(const struct config *config, const struct registry *registry,
                            struct publisher_identity identity)
{
    struct mirror *mirror = xcalloc(1, sizeof *mirror);
    mirror->config = shared_ref(config);
    mirror->shown = publish_target_show(&config->publish);
    mirror->publisher = (struct publisher){ .prefix = text_of(config->publish.prefix),
                                            .ownership = { identity },
                                            .on_reconcile = on_reconcile,
                                            .on_found = on_found,
                                            .context = mirror };
    mirror->current = publication_new(registry, NULL, NULL);
    mirror->socket = -1;
    mirror->newest = registry->generation;
    fall_behind(mirror);
    uv_mutex_init(&mirror->lock);
    uv_cond_init(&mirror->has_news);
    if (uv_thread_create(&mirror->thread, work, mirror) != 0)
        out_of_memory();
    return mirror;
}

bool mirror_has_target(const struct mirror *mirror, const struct publish_target *target)
{
    return publish_targets_equal(&mirror->config->publish, target);
}

void mirror_add(struct mirror *mirror, const struct change_set *changes,
                const struct announcement *announcement)
{
    struct publication *publication = publication_new(changes->next, changes, announcement->news);
    publication->since_ms = clock_ms();
    uv_mutex_lock(&mirror->lock);
    publication_list *waiting = &mirror->waiting;
    struct publication *replaced =
        waiting->count == MAX_WAITING ? waiting->items[--waiting->count] : NULL;
    list_add(waiting, publication);
    mirror->newest = changes->next->generation;
    fall_behind(mirror);
    uv_cond_signal(&mirror->has_news);
    uv_mutex_unlock(&mirror->lock);
    shared_unref(replaced);
}

struct mirror_status mirror_status(struct mirror *mirror)
{
    uv_mutex_lock(&mirror->lock);
    struct mirror_status status = { mirror->shown, mirror->state, mirror->newest - mirror->mirrored,
                                    mirror->behind_since_ms ? clock_ms() - mirror->behind_since_ms
                                                            : 0,
                                    xstrdup(mirror->error) };
    uint64_t silent_ms = clock_ms() - mirror->confirmed_ms;
    if (status.state == MIRROR_FOLLOWING && silent_ms > SILENCE_MS) {
        status.state = MIRROR_DOWN;
        status.lag_ms = status.lag_ms > silent_ms ? status.lag_ms : silent_ms;
        string_replace(&status.error, xstrdup("the server has not answered lately"));
    }
    uv_mutex_unlock(&mirror->lock);
    return status;
}

static void wait_for_end(uv_work_t *request)
{
    struct mirror *mirror = request->data;
    uv_thread_join(&mirror->thread);
    shared_list_clear(&mirror->waiting);
    shared_unref(mirror->current);
    shared_unref(mirror->config);
}

static void on_ended(uv_work_t *request, int status)
{
    (void)status;
    struct mirror *mirror = request->data;
    uv_cond_destroy(&mirror->has_news);
    uv_mutex_destroy(&mirror->lock);
    free(mirror->shown);
    free(mirror->error);
    free(mirror);
}

void mirror_stop(struct mirror *mirror, uv_loop_t *loop)
{
    if (!mirror)
        return;
    uv_mutex_lock(&mirror->lock);
    mirror->is_stopping = true;
    /* Ends a read or a write that is under way. The engine drops half a transaction. */
    if (mirror->socket >= 0)
        socket_interrupt(mirror->socket);
    uv_cond_signal(&mirror->has_news);
    uv_mutex_unlock(&mirror->lock);
    mirror->ending.data = mirror;
    uv_queue_work(loop, &mirror->ending, wait_for_end, on_ended);
}
