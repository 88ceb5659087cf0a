#include "server/reload/reloader.h"

#include "server/os/allocator.h"
#include "server/os/clock.h"
#include "server/os/log.h"
#include "server/reload/commit_lines.h"
#include "server/reload/trigger.h"
#include "server/report/summary.h"
#include "server/state/state.h"

/* After a load this large, the memory that it only needed for a while goes back to the system. */
enum {
    ASSETS_WORTH_A_TRIM = 1000
};

typedef LIST(struct reload_request) request_list;

/* Runs one load at a time. */
struct lane {
    uv_async_t finished; /* First, so that its callback finds the lane. */
    struct reload *running;
    request_list waiting;
};

struct reload {
    struct reloader *reloader;
    struct lane *lane;
    struct load load;
    struct scan_scope scan_scope;
    request_list requests;
    uv_thread_t thread;
    uint64_t started_ns;
    double cpu_milliseconds;
    bool ok;
    string_list lines; /* For the log, after the commit's own. */
    struct announcement announcement;
    uv_work_t clean_up;
};

struct reloader {
    struct reloader_options options;
    struct generation generation;
    const struct hold *hold;
    hook_list hooks; /* Borrowed. */
    struct trigger trigger;
    struct lane commits; /* Those that wait in it are operations. */
    struct lane dry_runs;
    uv_async_t batch_posted;
    atomic_bool cancelled;
    /* What the next loads are for. */
    bool is_due;
    request_list rescans;
    bool last_was_operation;

    uint64_t ended_loads;
    uint64_t changes_noticed;
    void (*observer)(void *context);
    void *observer_context;

    struct reload_times times;
    double last_milliseconds;
    char *last_error;
};

static bool is_dry_run(const struct reload *reload)
{
    return reload->load.request.is_dry_run;
}

static void prepare_news(struct reload *reload)
{
    const struct load *load = &reload->load;
    const struct client_limits *limits = &load->next.config->limits;
    size_t room = limits->client_queue_bytes / 2;
    commit_lines_list(&reload->lines, load, reload->requests.count > 0);
    if (load->live.inventory && load->committed && load->committed->is_visible)
        announcement_make(&reload->announcement, load_served_before(load), load->committed,
                          &(struct announcement_options){
                              reload->reloader->options.run_id,
                              limits->event_bytes < room ? limits->event_bytes : room });
}

static void work(void *argument)
{
    struct reload *reload = argument;
    reload->ok = load_run(&reload->load);
    reload->cpu_milliseconds = clock_thread_ms();
    if (reload->ok && !is_dry_run(reload))
        prepare_news(reload);
    list_each (request, &reload->requests)
        if (reload->ok && request->examine)
            request->examine(request->context, &reload->load,
                             (uv_hrtime() - reload->started_ns) / 1000000);
    uv_async_send(&reload->lane->finished);
}

static struct reload_request take_first(request_list *requests)
{
    struct reload_request request = requests->items[0];
    list_drop_front(requests, 1);
    return request;
}

static void take_request(struct reload *reload, struct reload_request request)
{
    list_add(&reload->requests, request);
    reload->load.request = *request.load;
}

/* Operations and plain loads take turns, so that neither starves the other. */
static void take_requests(struct reloader *reloader, struct reload *reload)
{
    request_list *operations = &reloader->commits.waiting;
    reloader->last_was_operation =
        operations->count && !(reloader->is_due && reloader->last_was_operation);
    if (reloader->last_was_operation) {
        take_request(reload, take_first(operations));
        return;
    }
    reload->requests = reloader->rescans;
    reload->scan_scope.is_everywhere = reloader->rescans.count > 0;
    reloader->rescans = (request_list){ 0 };
    reloader->is_due = false;
}

static struct reload *reload_new(struct reloader *reloader, struct lane *lane)
{
    struct reload *reload = lane->running = xcalloc(1, sizeof *reload);
    reload->reloader = reloader;
    reload->lane = lane;
    reload->started_ns = uv_hrtime();
    reload->load = (struct load){ .live = generation_share(&reloader->generation),
                                  .command_line = reloader->options.command_line,
                                  .state = reloader->options.state,
                                  .cancelled = &reloader->cancelled };
    return reload;
}

static void start_thread(struct reload *reload)
{
    if (uv_thread_create(&reload->thread, work, reload) != 0)
        out_of_memory();
}

static void begin_commit(struct reloader *reloader)
{
    struct reload *reload = reload_new(reloader, &reloader->commits);
    struct load *load = &reload->load;
    take_requests(reloader, reload);
    load->hold = shared_ref(reloader->hold);
    load->recorder = reloader->options.recorder;
    load->before_first_scan = reloader->options.before_first_scan;
    load->context = reloader->options.context;
    /* The operator means the files as they are, whatever events have told. */
    enum load_action action = load->request.action;
    reload->scan_scope.is_everywhere |=
        action == LOAD_COMMIT || action == LOAD_RESUME || action == LOAD_RENAME;
    reload->scan_scope.may_be_dropped = !reload->requests.count;
    trigger_begin_scan(&reloader->trigger, &reload->scan_scope);
    load->hints = reload->scan_scope.is_everywhere ? NULL : &reload->scan_scope.hints;
    load->watcher = reloader->trigger.watcher;
    list_each (hook, &reloader->hooks)
        list_add(&load->hooks, shared_ref(*hook));
    start_thread(reload);
}

static void begin_dry_run(struct reloader *reloader, struct reload_request request)
{
    if (request.is_abandoned && request.is_abandoned(request.context)) {
        request.done(request.context, NULL, &(struct error){ "nobody waits for the answer" });
        return;
    }
    struct reload *reload = reload_new(reloader, &reloader->dry_runs);
    take_request(reload, request);
    /* A trial shows only its own effect. */
    if (request.load->action == LOAD_RESCAN)
        reload->load.hold = shared_ref(reloader->hold);
    if (request.load->trusts_last_scan)
        reload->load.hints = &reload->scan_scope.hints;
    start_thread(reload);
}

static void begin_if_due(struct reloader *reloader)
{
    if (atomic_load(&reloader->cancelled))
        return;
    if (!reloader->commits.running && (reloader->is_due || reloader->commits.waiting.count))
        begin_commit(reloader);
    while (!reloader->dry_runs.running && reloader->dry_runs.waiting.count)
        begin_dry_run(reloader, take_first(&reloader->dry_runs.waiting));
}

void reloader_wake(struct reloader *reloader)
{
    reloader->is_due = true;
    begin_if_due(reloader);
}

static void on_due(void *reloader)
{
    reloader_wake(reloader);
}

static void answer(request_list *requests, const struct change_set *changes,
                   const struct error *error)
{
    list_each (request, requests)
        if (request->done)
            request->done(request->context, changes, error);
    list_clear(requests);
}

const double reload_bucket_seconds[RELOAD_BUCKET_COUNT] = { 0.001, 0.005, 0.025, 0.1,
                                                            0.5,   2.5,   10,    60 };

static void count_time(struct reload_times *times, double seconds)
{
    times->count++;
    times->total_seconds += seconds;
    for (size_t i = 0; i < RELOAD_BUCKET_COUNT; i++)
        times->within[i] += seconds <= reload_bucket_seconds[i];
}

static void log_commit(struct reloader *reloader, const struct reload *reload)
{
    const struct change_set *changes = reload->load.committed;
    if (changes && (changes->is_visible || reload->requests.count)) {
        struct buffer line = { 0 };
        reloader->last_milliseconds = (double)(uv_hrtime() - reload->started_ns) / 1e6;
        count_time(&reloader->times, reloader->last_milliseconds / 1000);
        summary_write(&line, changes, reloader->last_milliseconds);
        log_line("%s %s", reload->load.live.inventory ? "reload:" : "load:", buffer_string(&line));
        buffer_clear(&line);
    }
    list_each (line, &reload->lines)
        log_line("%s", *line);
}

/* An edit of a comment is no edit to a build, so a file event counts by itself. */
static bool has_noticed_change(const struct reload *reload)
{
    const struct load *load = &reload->load;
    return reload->scan_scope.hints.count || load->request.action != LOAD_RESCAN ||
           edits_have_news(&load->edits) || load->edits.has_rewritten_file ||
           load->next.config != load->live.config ||
           !pack_orders_equal(load->next.registry->packs, load->live.registry->packs);
}

/* The load holds references to what was live, so nothing is freed here. */
static void commit(struct reloader *reloader, struct reload *reload)
{
    reloader->changes_noticed += !load_is_start(&reload->load) && has_noticed_change(reload);
    generation_clear(&reloader->generation);
    reloader->generation = generation_share(&reload->load.next);
    shared_unref(reloader->hold);
    reloader->hold = shared_ref(reload->load.next_hold);
    string_replace(&reloader->last_error, NULL);
    log_commit(reloader, reload);
    reloader->options.on_commit(reloader->options.context,
                                &(struct commit){ .generation = &reloader->generation,
                                                  .hold = reloader->hold,
                                                  .edits = &reload->load.edits,
                                                  .changes = reload->load.committed,
                                                  .announcement = &reload->announcement });
}

static void give_up(struct reloader *reloader, struct reload *reload)
{
    struct error *error = &reload->load.error;
    reloader->times.failures++;
    if (!reloader->generation.inventory) {
        log_line("error: %s", error->message);
        reloader->options.on_failed_start(reloader->options.context, error);
    } else if (!reloader->last_error || strcmp(reloader->last_error, error->message) != 0) {
        log_line("error: the reload was not committed, and generation %llu is still served: %s",
                 (unsigned long long)load_served_before(&reload->load)->generation, error->message);
    }
    string_replace(&reloader->last_error, xstrdup(error->message));
    /* They have answered for changes that never came to be. */
    list_each (hook, &reload->load.hooks)
        hook_fall_behind(*hook, true);
}

static void clean_up(uv_work_t *request)
{
    struct reload *reload = request->data;
    const struct change_set *changes = reload->load.changes;
    bool was_large =
        reload->load.recall.base || (changes && changes->all.count >= ASSETS_WORTH_A_TRIM);
    state_back_up(reload->load.state);
    if (reload->load.recorder)
        recorder_tidy(reload->load.recorder, reload->load.next.config);
    load_clear(&reload->load);
    table_clear(&reload->scan_scope.hints);
    string_list_clear(&reload->lines);
    announcement_clear(&reload->announcement);
    if (was_large)
        allocator_trim();
}

static void on_cleaned_up(uv_work_t *request, int status)
{
    (void)status;
    free(request->data);
}

static void close_if_idle(struct reloader *reloader)
{
    if (reloader->commits.running || reloader->dry_runs.running)
        return;
    const struct error stopping = { "the daemon is stopping" };
    answer(&reloader->rescans, NULL, &stopping);
    answer(&reloader->commits.waiting, NULL, &stopping);
    answer(&reloader->dry_runs.waiting, NULL, &stopping);
    trigger_close(&reloader->trigger);
    uv_close((uv_handle_t *)&reloader->commits.finished, NULL);
    uv_close((uv_handle_t *)&reloader->dry_runs.finished, NULL);
    uv_close((uv_handle_t *)&reloader->batch_posted, NULL);
}

static void conclude(struct reloader *reloader, struct reload *reload)
{
    const struct load *load = &reload->load;
    bool has_failed = !reload->ok && !load->was_refused && !load->was_spoilt;
    bool waits_for_history = load->next_hold && load->next_hold->reason == HOLD_HISTORY;
    if (reload->ok)
        commit(reloader, reload);
    else if (has_failed)
        give_up(reloader, reload);
    /* A broken configuration may only be waiting for a pack that it names. */
    trigger_end_scan(&reloader->trigger, &reload->scan_scope,
                     &(struct scan_outcome){ reload->ok, load->found_edits,
                                             has_failed || (reload->ok && load->config_problem) ||
                                                 waits_for_history,
                                             reload->cpu_milliseconds, load->was_spoilt });
    if (trigger_configure(&reloader->trigger, reloader->generation.config))
        reloader->is_due = true;
}

static void on_finished(uv_async_t *handle)
{
    struct reloader *reloader = handle->data;
    struct reload *reload = ((struct lane *)handle)->running;
    struct load *load = &reload->load;
    uv_thread_join(&reload->thread);
    if (!atomic_load(&reloader->cancelled) && !is_dry_run(reload))
        conclude(reloader, reload);
    if (!reload->ok && !load->was_refused)
        error_set(&load->error, "the reload was not committed: %s", load->error.message);
    if (!reload->ok || load->refusal.message)
        answer(&reload->requests, NULL, reload->ok ? &load->refusal : &load->error);
    else
        answer(&reload->requests, load->recall.changes ? load->recall.changes : load->changes,
               &load->error);
    reload->lane->running = NULL;
    reloader->ended_loads += !is_dry_run(reload);
    if (!is_dry_run(reload) && reloader->observer)
        reloader->observer(reloader->observer_context);
    reload->clean_up.data = reload;
    uv_queue_work(handle->loop, &reload->clean_up, clean_up, on_cleaned_up);
    if (atomic_load(&reloader->cancelled))
        close_if_idle(reloader);
    else
        begin_if_due(reloader);
}

static void on_batch_posted(uv_async_t *handle)
{
    const struct reloader *reloader = handle->data;
    reloader->options.on_batch(reloader->options.context);
}

static void post_batch(void *reloader)
{
    uv_async_send(&((struct reloader *)reloader)->batch_posted);
}

void reloader_add_hook(struct reloader *reloader, struct hook *hook)
{
    hook->on_batch = post_batch;
    hook->context = reloader;
    list_add(&reloader->hooks, hook);
}

void reloader_remove_hook(struct reloader *reloader, const struct hook *hook)
{
    list_remove(&reloader->hooks, hook);
}

struct reloader *reloader_start(uv_loop_t *loop, const struct reloader_options *options)
{
    struct reloader *reloader = xcalloc(1, sizeof *reloader);
    reloader->options = *options;
    reloader->generation = generation_new(options->config);
    uv_async_init(loop, &reloader->commits.finished, on_finished);
    uv_async_init(loop, &reloader->dry_runs.finished, on_finished);
    uv_async_init(loop, &reloader->batch_posted, on_batch_posted);
    reloader->commits.finished.data = reloader->dry_runs.finished.data =
        reloader->batch_posted.data = reloader;
    trigger_init(&reloader->trigger, loop, on_due, reloader);
    trigger_configure(&reloader->trigger, options->config);
    reloader_request(reloader, &(struct reload_request){ 0 });
    return reloader;
}

void reloader_stop(struct reloader *reloader)
{
    atomic_store(&reloader->cancelled, true);
    close_if_idle(reloader);
}

void reloader_free(struct reloader *reloader)
{
    generation_clear(&reloader->generation);
    shared_unref(reloader->hold);
    list_clear(&reloader->hooks);
    free(reloader->last_error);
    free(reloader);
}

void reloader_request(struct reloader *reloader, const struct reload_request *request)
{
    request_list *queue = !request->load              ? &reloader->rescans
                          : request->load->is_dry_run ? &reloader->dry_runs.waiting
                                                      : &reloader->commits.waiting;
    list_add(queue, *request);
    reloader->is_due = reloader->is_due || !request->load;
    begin_if_due(reloader);
}

enum hold_reason reloader_dry_verdict(const struct reloader *reloader)
{
    const struct load *load = &reloader->dry_runs.running->load;
    return hold_reason_for(load->changes, load->next.config->commit, hold_rollback(load->hold));
}

uint64_t reloader_last_due(struct reloader *reloader)
{
    bool is_due = trigger_has_events(&reloader->trigger) || reloader->is_due;
    return reloader->ended_loads + (reloader->commits.running != NULL) + is_due;
}

void reloader_observe(struct reloader *reloader, void (*observer)(void *context), void *context)
{
    reloader->observer = observer;
    reloader->observer_context = context;
}

struct reload_status reloader_status(const struct reloader *reloader)
{
    return (struct reload_status){ trigger_mode_name(&reloader->trigger),
                                   reloader->last_milliseconds,
                                   reloader->last_error,
                                   &reloader->times,
                                   reloader->ended_loads,
                                   reloader->changes_noticed };
}
