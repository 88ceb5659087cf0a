#include "server/reload/trigger.h"

#include "packs/disk/files.h"
#include "packs/disk/hints.h"
#include "server/os/log.h"

enum {
    /* These two are for `settle_ms: auto`. The second is as long as a quick save allows, since the
     * first file of a copy looks like a single save. */
    USUAL_SETTLE_MS = 15,
    ONE_SAVE_SETTLE_MS = 6,
    WRITER_CHECK_MS = 50,
    /* Then one is committed whatever it has met, so that no writer can stop all reloads. */
    SPOILT_SCANS_MS = 1000,
    /* A file that is saved without pause delays the others by at most this many periods. */
    LONGEST_SETTLE = 20,
    /* This many paths at once are a checkout or a copy, which is worth more patience. */
    BULK_HINTS = 8,
    BULK_SETTLE_FACTOR = 5,
    RETRY_MS = 2000,
    FIRST_BUSY_PAUSE_MS = 100,
    /* Audits take at most one part in this many of the time. */
    AUDIT_RARITY = 2000,
    SHORTEST_AUDIT_MS = 5000,
    /* A write shows before its event does, and its process may be held up in between. */
    LATE_EVENT_MS = 500,
};

static uint64_t period_ms(const struct trigger *trigger)
{
    return trigger->settle_ms *
           (watcher_hint_count(trigger->watcher) >= BULK_HINTS ? BULK_SETTLE_FACTOR : 1);
}

/* Until the events so far must have their scan, whatever else comes. */
static uint64_t patience_ms(const struct trigger *trigger)
{
    uint64_t now = uv_now(trigger->timer.loop);
    uint64_t latest = trigger->first_event_ms + LONGEST_SETTLE * period_ms(trigger);
    return latest > now ? latest - now : 0;
}

static void on_timer(uv_timer_t *timer);

static void wait_for(struct trigger *trigger, uint64_t pause_ms)
{
    uint64_t left = patience_ms(trigger);
    uv_timer_start(&trigger->timer, on_timer, left < pause_ms ? left : pause_ms, 0);
}

/* If not, a timer or an event will ask again. */
static bool have_saves_settled(struct trigger *trigger)
{
    watcher_catch_up(trigger->watcher);
    enum save_progress progress = watcher_review_saves(trigger->watcher);
    if (progress == SAVES_NOTHING && !trigger->is_behind && !trigger->busy_pause_ms &&
        !trigger->needs_everything) {
        watcher_stop_waiting(trigger->watcher);
        uv_timer_stop(&trigger->timer);
        trigger->first_event_ms = 0;
        return false;
    }
    if (!patience_ms(trigger))
        return true;
    if (uv_is_active((uv_handle_t *)&trigger->timer))
        return false;
    uint64_t quiet_ms = uv_now(trigger->timer.loop) - trigger->last_event_ms;
    uint64_t period = period_ms(trigger);
    if (progress == SAVES_ONE || (progress == SAVES_OTHER && quiet_ms >= period)) {
        if (progress == SAVES_OTHER)
            trigger->run = RUN_NONE;
        else
            trigger->run = trigger->run == RUN_NONE ? RUN_SUSPECTED : RUN_OF_SAVES;
        return true;
    }
    wait_for(trigger, quiet_ms < period ? period - quiet_ms : period);
    return false;
}

static void on_timer(uv_timer_t *timer)
{
    struct trigger *trigger = timer->data;
    bool is_audit = timer == &trigger->audit_timer;
    if (trigger->watcher && trigger->follows_saves) {
        if (is_audit && (trigger_has_events(trigger) || watcher_has_unfinished(trigger->watcher))) {
            uv_timer_start(timer, on_timer, RETRY_MS, 0);
            return;
        }
        if (!is_audit && trigger->first_event_ms && !have_saves_settled(trigger))
            return;
    }
    trigger->is_audit_due = is_audit;
    trigger->on_due(trigger->context);
}

static void on_writer_timer(uv_timer_t *timer)
{
    struct trigger *trigger = timer->data;
    watcher_expire_saves(trigger->watcher);
    if (!watcher_has_unfinished(trigger->watcher))
        uv_timer_stop(timer);
}

static void on_event(void *context)
{
    struct trigger *trigger = context;
    uint64_t now = uv_now(trigger->timer.loop);
    if (!trigger->first_event_ms) {
        /* After a longer pause than this, a copy would be split whatever was done. */
        uint64_t longest_ms =
            trigger->settle_ms * (trigger->run == RUN_OF_SAVES ? BULK_SETTLE_FACTOR : 1);
        if (now - trigger->last_event_ms > longest_ms)
            trigger->run = RUN_NONE;
        trigger->first_event_ms = now;
    }
    trigger->last_event_ms = now;
    trigger->event_due_ms = 0;
    bool is_quick = trigger->run != RUN_SUSPECTED && watcher_has_one_save(trigger->watcher);
    wait_for(trigger, is_quick ? ONE_SAVE_SETTLE_MS : period_ms(trigger));
    if (!uv_is_active((uv_handle_t *)&trigger->writer_timer) &&
        watcher_has_unfinished(trigger->watcher))
        uv_timer_start(&trigger->writer_timer, on_writer_timer, WRITER_CHECK_MS, WRITER_CHECK_MS);
}

static void stop_watching(struct trigger *trigger, enum watch_mode mode)
{
    watcher_close(trigger->watcher);
    uv_timer_stop(&trigger->audit_timer);
    uv_timer_stop(&trigger->writer_timer);
    trigger->watcher = NULL;
    trigger->event_due_ms = 0;
    trigger->mode = mode;
}

static void fall_back(struct trigger *trigger, const char *reason)
{
    log_line("warning: %s; polling every %zu ms instead", reason, trigger->poll_ms);
    stop_watching(trigger, WATCH_POLL);
}

void trigger_init(struct trigger *trigger, uv_loop_t *loop, void (*on_due)(void *context),
                  void *context)
{
    *trigger = (struct trigger){
        .wanted = WATCH_OFF, .mode = WATCH_OFF, .on_due = on_due, .context = context
    };
    uv_timer_init(loop, &trigger->timer);
    uv_timer_init(loop, &trigger->audit_timer);
    uv_timer_init(loop, &trigger->writer_timer);
    trigger->timer.data = trigger->audit_timer.data = trigger->writer_timer.data = trigger;
}

static void change_mode(struct trigger *trigger, enum watch_mode mode)
{
    uv_timer_stop(&trigger->timer);
    trigger->wanted = mode;
    stop_watching(trigger, mode == WATCH_LIBUV ? WATCH_AUTO : mode);
    trigger->needs_everything = true;
    if (trigger->mode == WATCH_AUTO) {
        struct error error = { 0 };
        struct watcher_options options = { .on_event = on_event,
                                           .context = trigger,
                                           .source = mode == WATCH_LIBUV ? &libuv_events : NULL };
        trigger->watcher = watcher_new(trigger->timer.loop, &options, &error);
        if (!trigger->watcher)
            fall_back(trigger, error.message);
        error_clear(&error);
    }
}

bool trigger_configure(struct trigger *trigger, const struct config *config)
{
    bool is_new_mode = config->watch != trigger->wanted;
    trigger->follows_saves = config->settle_ms == SETTLE_AUTO;
    trigger->settle_ms = trigger->follows_saves ? USUAL_SETTLE_MS : config->settle_ms;
    trigger->poll_ms = config->poll_ms;
    if (is_new_mode)
        change_mode(trigger, config->watch);
    if (trigger->watcher)
        watcher_follow_saves(trigger->watcher, trigger->follows_saves);
    return is_new_mode && trigger->mode != WATCH_OFF;
}

bool trigger_configure_on(struct trigger *trigger, const struct config *config)
{
    return trigger_configure(
        trigger, &(struct config){ .watch = config->watch == WATCH_OFF ? WATCH_AUTO : config->watch,
                                   .settle_ms = config->settle_ms,
                                   .poll_ms = config->poll_ms });
}

void trigger_close(struct trigger *trigger)
{
    stop_watching(trigger, WATCH_OFF);
    table_clear(&trigger->left_over);
    uv_close((uv_handle_t *)&trigger->timer, NULL);
    uv_close((uv_handle_t *)&trigger->audit_timer, NULL);
    uv_close((uv_handle_t *)&trigger->writer_timer, NULL);
}

bool trigger_has_events(struct trigger *trigger)
{
    if (trigger->watcher)
        watcher_catch_up(trigger->watcher);
    return trigger->watcher && trigger->first_event_ms;
}

static void guard_scan(struct trigger *trigger, struct scan_scope *scan_scope, bool is_overdue)
{
    uint64_t now = uv_now(trigger->timer.loop);
    if (!trigger->was_spoilt)
        trigger->first_try_ms = now;
    bool has_time = now - trigger->first_try_ms < SPOILT_SCANS_MS;
    watcher_begin_scan(
        trigger->watcher, &scan_scope->hints,
        (struct scan_caution){ .is_everywhere = scan_scope->is_everywhere,
                               .can_be_spoilt = scan_scope->may_be_dropped && has_time,
                               .avoids_spoilers = trigger->was_spoilt && is_overdue });
}

void trigger_begin_scan(struct trigger *trigger, struct scan_scope *scan_scope)
{
    if (trigger->watcher)
        watcher_catch_up(trigger->watcher);
    bool is_overdue = trigger->watcher && !patience_ms(trigger);
    bool is_complete = trigger->watcher && watcher_take(trigger->watcher, &scan_scope->hints) &&
                       !trigger->needs_everything;
    hints_merge(&scan_scope->hints, &trigger->left_over);
    scan_scope->was_audit_due = trigger->is_audit_due;
    scan_scope->is_audit = trigger->is_audit_due && is_complete && !trigger->first_event_ms &&
                           !scan_scope->hints.count && !trigger->is_behind &&
                           !trigger->busy_pause_ms && !watcher_has_unfinished(trigger->watcher);
    scan_scope->is_everywhere = scan_scope->is_everywhere || !is_complete || trigger->is_audit_due;
    table_clear(&trigger->left_over);
    uv_timer_stop(&trigger->timer);
    trigger->scanned_since_ms = trigger->first_event_ms;
    trigger->first_event_ms = 0;
    trigger->busy_count = busy_files_met();
    trigger->needs_everything = trigger->is_audit_due = false;
    if (trigger->watcher && trigger->follows_saves)
        guard_scan(trigger, scan_scope, is_overdue);
}

static void judge_watcher(struct trigger *trigger, const struct scan_scope *scan_scope,
                          const struct scan_outcome *outcome)
{
    watcher_end_scan(trigger->watcher);
    watcher_catch_up(trigger->watcher);
    char *weakness = watcher_weakness(trigger->watcher);
    uint64_t now = uv_now(trigger->timer.loop);
    if (scan_scope->is_audit && outcome->found_edits && !trigger->first_event_ms &&
        !watcher_has_unfinished(trigger->watcher) && !trigger->event_due_ms)
        trigger->event_due_ms = now + LATE_EVENT_MS;
    if (!weakness && trigger->event_due_ms && now >= trigger->event_due_ms)
        weakness = xformat("files changed and %s said nothing, as happens on shared mounts; "
                           "set `watch: poll` here",
                           watcher_source_name(trigger->watcher));
    if (weakness)
        fall_back(trigger, weakness);
    free(weakness);
}

static void note_busy_files(struct trigger *trigger)
{
    uint64_t longer = trigger->busy_pause_ms ? 2 * trigger->busy_pause_ms : FIRST_BUSY_PAUSE_MS;
    trigger->busy_pause_ms = busy_files_met() == trigger->busy_count ? 0
                             : longer < RETRY_MS                     ? longer
                                                                     : RETRY_MS;
}

void trigger_end_scan(struct trigger *trigger, const struct scan_scope *scan_scope,
                      const struct scan_outcome *outcome)
{
    bool has_left_folders = trigger->watcher && watcher_has_left_folders(trigger->watcher);
    trigger->is_behind = !outcome->was_committed;
    trigger->was_spoilt = outcome->was_spoilt;
    note_busy_files(trigger);
    if (!outcome->was_committed || trigger->busy_pause_ms) {
        hints_merge(&trigger->left_over, &scan_scope->hints);
        trigger->needs_everything =
            trigger->needs_everything || scan_scope->is_everywhere || has_left_folders;
    }
    if (trigger->watcher)
        judge_watcher(trigger, scan_scope, outcome);
    if (trigger->mode == WATCH_POLL)
        uv_timer_start(&trigger->timer, on_timer, trigger->poll_ms, 0);
    if (trigger->mode != WATCH_AUTO)
        return;
    /* What it was for has waited since then. */
    if (outcome->was_spoilt && trigger->scanned_since_ms) {
        trigger->first_event_ms = trigger->scanned_since_ms;
        wait_for(trigger, period_ms(trigger));
    }
    if (trigger->busy_pause_ms && !uv_is_active((uv_handle_t *)&trigger->timer))
        uv_timer_start(&trigger->timer, on_timer, trigger->busy_pause_ms, 0);
    /* Events that an uncommitted scan took would otherwise wait for the next one. */
    if ((outcome->must_retry || !outcome->was_committed) &&
        !uv_is_active((uv_handle_t *)&trigger->timer))
        uv_timer_start(&trigger->timer, on_timer, outcome->must_retry ? RETRY_MS : 0, 0);
    /* The watcher can be judged only at the end of a scan. */
    if (trigger->event_due_ms && !uv_is_active((uv_handle_t *)&trigger->timer))
        uv_timer_start(&trigger->timer, on_timer,
                       trigger->event_due_ms - uv_now(trigger->timer.loop), 0);
    /* A start or a RELOAD also reads and builds, which says nothing of what an audit costs. */
    if (scan_scope->was_audit_due)
        trigger->audit_ms = outcome->milliseconds;
    uint64_t pause = (uint64_t)(trigger->audit_ms * AUDIT_RARITY);
    if (scan_scope->is_everywhere)
        uv_timer_start(&trigger->audit_timer, on_timer,
                       pause > SHORTEST_AUDIT_MS ? pause : SHORTEST_AUDIT_MS, 0);
}

const char *trigger_mode_name(const struct trigger *trigger)
{
    return trigger->watcher              ? watcher_source_name(trigger->watcher)
           : trigger->mode == WATCH_POLL ? "poll"
                                         : "off";
}
