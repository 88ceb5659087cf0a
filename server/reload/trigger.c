#include "server/reload/trigger.h"

#include "packs/disk/hints.h"
#include "server/os/log.h"

enum {
    /* A file that is saved without pause delays the others by at most this many periods. */
    LONGEST_SETTLE = 20,
    /* This many paths at once are a checkout or a copy, which is worth more patience. */
    BULK_HINTS = 8,
    BULK_SETTLE_FACTOR = 5,
    RETRY_MS = 2000,
    /* Audits take at most one part in this many of the time. */
    AUDIT_RARITY = 2000,
    SHORTEST_AUDIT_MS = 5000,
};

static void on_timer(uv_timer_t *timer)
{
    struct trigger *trigger = timer->data;
    trigger->is_audit_due = timer == &trigger->audit_timer;
    trigger->on_due(trigger->context);
}

static void on_event(void *context)
{
    struct trigger *trigger = context;
    uint64_t now = uv_now(trigger->timer.loop);
    uint64_t period = trigger->settle_ms *
                      (watcher_hint_count(trigger->watcher) >= BULK_HINTS ? BULK_SETTLE_FACTOR : 1);
    if (!trigger->first_event_ms)
        trigger->first_event_ms = now;
    uint64_t latest = trigger->first_event_ms + LONGEST_SETTLE * period;
    uint64_t left = latest > now ? latest - now : 0;
    uv_timer_start(&trigger->timer, on_timer, left < period ? left : period, 0);
}

static void stop_watching(struct trigger *trigger, enum watch_mode mode)
{
    watcher_close(trigger->watcher);
    uv_timer_stop(&trigger->audit_timer);
    trigger->watcher = NULL;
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
    trigger->timer.data = trigger->audit_timer.data = trigger;
}

bool trigger_configure(struct trigger *trigger, const struct config *config)
{
    trigger->settle_ms = config->settle_ms;
    trigger->poll_ms = config->poll_ms;
    if (config->watch == trigger->wanted)
        return false;
    uv_timer_stop(&trigger->timer);
    stop_watching(trigger, trigger->wanted = config->watch);
    trigger->needs_everything = true;
    if (trigger->mode == WATCH_AUTO) {
        struct error error = { 0 };
        trigger->watcher = watcher_new(trigger->timer.loop,
                                       &(struct watcher_options){ on_event, trigger }, &error);
        if (!trigger->watcher)
            fall_back(trigger, error.message);
        error_clear(&error);
    }
    return trigger->mode != WATCH_OFF;
}

void trigger_close(struct trigger *trigger)
{
    stop_watching(trigger, WATCH_OFF);
    table_clear(&trigger->left_over);
    uv_close((uv_handle_t *)&trigger->timer, NULL);
    uv_close((uv_handle_t *)&trigger->audit_timer, NULL);
}

bool trigger_has_events(struct trigger *trigger)
{
    if (trigger->watcher)
        watcher_catch_up(trigger->watcher);
    return trigger->watcher && trigger->first_event_ms;
}

void trigger_begin_scan(struct trigger *trigger, struct scan_scope *scan_scope)
{
    if (trigger->watcher)
        watcher_catch_up(trigger->watcher);
    bool is_complete = trigger->watcher && watcher_take(trigger->watcher, &scan_scope->hints) &&
                       !trigger->needs_everything;
    hints_merge(&scan_scope->hints, &trigger->left_over);
    scan_scope->is_audit = trigger->is_audit_due && is_complete && !trigger->first_event_ms &&
                           !scan_scope->hints.count && !trigger->is_behind;
    scan_scope->is_everywhere = scan_scope->is_everywhere || !is_complete || trigger->is_audit_due;
    table_clear(&trigger->left_over);
    uv_timer_stop(&trigger->timer);
    trigger->first_event_ms = 0;
    trigger->needs_everything = trigger->is_audit_due = false;
}

static void judge_watcher(struct trigger *trigger, const struct scan_scope *scan_scope,
                          const struct scan_outcome *outcome)
{
    watcher_catch_up(trigger->watcher);
    char *weakness = watcher_weakness(trigger->watcher);
    if (weakness)
        fall_back(trigger, weakness);
    else if (scan_scope->is_audit && outcome->found_edits && !trigger->first_event_ms)
        fall_back(trigger, "files changed and inotify said nothing, as happens on shared mounts; "
                           "set `watch: poll` here");
    free(weakness);
}

void trigger_end_scan(struct trigger *trigger, const struct scan_scope *scan_scope,
                      const struct scan_outcome *outcome)
{
    bool has_left_folders = trigger->watcher && watcher_has_left_folders(trigger->watcher);
    trigger->is_behind = !outcome->was_committed;
    if (!outcome->was_committed) {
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
    /* Events that an uncommitted scan took would otherwise wait for the next one. */
    if ((outcome->must_retry || !outcome->was_committed) &&
        !uv_is_active((uv_handle_t *)&trigger->timer))
        uv_timer_start(&trigger->timer, on_timer, outcome->must_retry ? RETRY_MS : 0, 0);
    uint64_t pause = (uint64_t)(outcome->milliseconds * AUDIT_RARITY);
    if (scan_scope->is_everywhere)
        uv_timer_start(&trigger->audit_timer, on_timer,
                       pause > SHORTEST_AUDIT_MS ? pause : SHORTEST_AUDIT_MS, 0);
}

const char *trigger_mode_name(const struct trigger *trigger)
{
    static const char *const names[] = {
        [WATCH_AUTO] = "inotify", [WATCH_POLL] = "poll", [WATCH_OFF] = "off"
    };
    return names[trigger->mode];
}
