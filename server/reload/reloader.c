#include "server/reload/reloader.h"

#include "server/daemon.h"
#include "server/log.h"
#include "server/reload/load.h"
#include "server/reload/state.h"
#include "server/reload/summary.h"
#include "server/reload/trigger.h"

#include <malloc.h>

/* After a load this large, the memory that it only needed for a while goes back to the system. */
enum {
    ASSETS_WORTH_A_TRIM = 1000
};

struct waiter {
    reload_callback *done;
    void *context;
};

typedef LIST(struct waiter) waiter_list;

struct reload {
    struct reloader *reloader;
    struct load load;
    struct table hints;
    waiter_list waiters;
    uv_thread_t thread;
    uint64_t started_ns;
    bool ok;
    string_list problem_lines;
    uv_work_t clean_up;
};

struct reloader {
    struct daemon *daemon;
    const struct inventory *inventory;
    struct trigger trigger;
    uv_async_t finished;
    struct reload *running;
    atomic_bool cancelled;
    /* What the next load is for. */
    bool is_due;
    waiter_list waiters;

    double last_milliseconds;
    char *last_error;
};

static void work(void *argument)
{
    struct reload *reload = argument;
    reload->ok = load_run(&reload->load);
    if (reload->ok)
        summary_list_problems(&reload->problem_lines, reload->load.changes);
    if (reload->ok && !reload->load.scan.previous)
        state_back_up(reload->load.state);
    uv_async_send(&reload->reloader->finished);
}

static void begin_if_due(struct reloader *reloader)
{
    if (reloader->running || !reloader->is_due || atomic_load(&reloader->cancelled))
        return;
    struct daemon *daemon = reloader->daemon;
    struct reload *reload = reloader->running = xcalloc(1, sizeof *reload);
    /* The hints of a load that was not committed are gone. */
    bool hints_suffice = trigger_take(&reloader->trigger, &reload->hints) &&
                         !reloader->waiters.count && !reloader->last_error;
    reload->reloader = reloader;
    reload->started_ns = uv_hrtime();
    reload->waiters = reloader->waiters;
    reload->load = (struct load){
        .scan = { .rules = daemon->config->rules,
                  .settings = &daemon->config->packs,
                  .previous = shared_ref(reloader->inventory),
                  .hints = hints_suffice ? &reload->hints : NULL,
                  .watcher = reloader->trigger.watcher,
                  .cancelled = &reloader->cancelled },
        .live = shared_ref(daemon->registry),
        .state = daemon->state,
    };
    reloader->waiters = (waiter_list){ 0 };
    reloader->is_due = false;
    if (uv_thread_create(&reload->thread, work, reload) != 0)
        out_of_memory();
}

static void on_due(void *context)
{
    struct reloader *reloader = context;
    reloader->is_due = true;
    begin_if_due(reloader);
}

static void answer(waiter_list *waiters, const struct change_set *changes, const char *error)
{
    list_each (waiter, waiters)
        if (waiter->done)
            waiter->done(waiter->context, changes, error);
    list_clear(waiters);
}

/* The reload holds the last references to what was live, so nothing is freed here. */
static void commit(struct reloader *reloader, struct reload *reload)
{
    struct daemon *daemon = reloader->daemon;
    const struct change_set *changes = reload->load.changes;
    shared_unref(daemon->registry);
    daemon->registry = shared_ref(changes->next);
    shared_unref(reloader->inventory);
    reloader->inventory = shared_ref(reload->load.inventory);
    string_replace(&reloader->last_error, NULL);

    if (changes->is_visible || reload->waiters.count) {
        struct buffer line = { 0 };
        reloader->last_milliseconds = (double)(uv_hrtime() - reload->started_ns) / 1e6;
        summary_write(&line, changes, reloader->last_milliseconds);
        log_line("%s %s", reload->load.scan.previous ? "reload:" : "load:", buffer_string(&line));
        buffer_clear(&line);
    }
    list_each (line, &reload->problem_lines)
        log_line("%s", *line);
    daemon_committed(daemon, changes);
}

static void give_up(struct reloader *reloader, const struct reload *reload)
{
    const char *error = reload->load.error.message;
    if (!reloader->inventory) {
        log_line("error: %s", error);
        daemon_stop(reloader->daemon, EXIT_USAGE);
    } else if (!reloader->last_error || strcmp(reloader->last_error, error) != 0) {
        log_line("error: the reload was not committed, and generation %llu is still served: %s",
                 (unsigned long long)reloader->daemon->registry->generation, error);
    }
    string_replace(&reloader->last_error, xstrdup(error));
}

static void clean_up(uv_work_t *request)
{
    struct reload *reload = request->data;
    const struct change_set *changes = reload->load.changes;
    bool was_large =
        changes && changes->loaded.count + changes->removed.count >= ASSETS_WORTH_A_TRIM;
    state_back_up(reload->load.state);
    shared_unref(reload->load.scan.previous);
    shared_unref(reload->load.live);
    load_clear(&reload->load);
    table_clear(&reload->hints);
    string_list_clear(&reload->problem_lines);
    if (was_large)
        malloc_trim(0);
}

static void on_cleaned_up(uv_work_t *request, int status)
{
    (void)status;
    free(request->data);
}

static void close_handles(struct reloader *reloader)
{
    answer(&reloader->waiters, NULL, "the daemon is stopping");
    trigger_close(&reloader->trigger);
    uv_close((uv_handle_t *)&reloader->finished, NULL);
}

static void on_finished(uv_async_t *handle)
{
    struct reloader *reloader = handle->data;
    struct reload *reload = reloader->running;
    uv_thread_join(&reload->thread);
    if (!atomic_load(&reloader->cancelled)) {
        if (reload->ok)
            commit(reloader, reload);
        else
            give_up(reloader, reload);
    }
    answer(&reload->waiters, reload->ok ? reload->load.changes : NULL, reload->load.error.message);
    reloader->running = NULL;
    reload->clean_up.data = reload;
    bool must_retry = !reload->ok;
    uv_queue_work(handle->loop, &reload->clean_up, clean_up, on_cleaned_up);

    if (atomic_load(&reloader->cancelled)) {
        close_handles(reloader);
        return;
    }
    trigger_rearm(&reloader->trigger, must_retry);
    begin_if_due(reloader);
}

struct reloader *reloader_start(struct daemon *daemon)
{
    struct reloader *reloader = xcalloc(1, sizeof *reloader);
    reloader->daemon = daemon;
    uv_async_init(&daemon->loop, &reloader->finished, on_finished);
    reloader->finished.data = reloader;
    trigger_init(&reloader->trigger, &daemon->loop, daemon->config, on_due, reloader);
    reloader_rescan(reloader, NULL, NULL);
    return reloader;
}

void reloader_stop(struct reloader *reloader)
{
    atomic_store(&reloader->cancelled, true);
    if (!reloader->running)
        close_handles(reloader);
}

void reloader_free(struct reloader *reloader)
{
    shared_unref(reloader->inventory);
    free(reloader->last_error);
    free(reloader);
}

void reloader_rescan(struct reloader *reloader, reload_callback *done, void *context)
{
    list_add(&reloader->waiters, (struct waiter){ done, context });
    on_due(reloader);
}

struct reload_status reloader_status(const struct reloader *reloader)
{
    return (struct reload_status){ trigger_mode_name(&reloader->trigger),
                                   reloader->last_milliseconds, reloader->last_error };
}
