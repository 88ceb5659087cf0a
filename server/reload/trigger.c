#include "server/reload/trigger.h"

#include "server/log.h"

enum {
    /* A file that is saved without pause delays the others by at most this many periods. */
    LONGEST_SETTLE = 20,
    RETRY_MS = 2000,
};

static void on_timer(uv_timer_t *timer)
{
    struct trigger *trigger = timer->data;
    trigger->on_due(trigger->context);
}

static void on_event(void *context)
{
    struct trigger *trigger = context;
    uint64_t now = uv_now(trigger->timer.loop);
    if (!trigger->first_event_ms)
        trigger->first_event_ms = now;
    uint64_t latest = trigger->first_event_ms + LONGEST_SETTLE * trigger->settle_ms;
    uint64_t left = latest > now ? latest - now : 0;
    uv_timer_start(&trigger->timer, on_timer, left < trigger->settle_ms ? left : trigger->settle_ms,
                   0);
}

static void fall_back(struct trigger *trigger, const char *reason)
{
    log_line("warning: %s; polling every %zu ms instead", reason, trigger->poll_ms);
    watcher_close(trigger->watcher);
    trigger->watcher = NULL;
    trigger->mode = WATCH_POLL;
}

void trigger_init(struct trigger *trigger, uv_loop_t *loop, const struct config *config,
                  void (*on_due)(void *context), void *context)
{
    *trigger = (struct trigger){ .mode = config->watch,
                                 .settle_ms = config->settle_ms,
                                 .poll_ms = config->poll_ms,
                                 .on_due = on_due,
                                 .context = context };
    uv_timer_init(loop, &trigger->timer);
    trigger->timer.data = trigger;
    if (trigger->mode != WATCH_AUTO)
        return;
    struct error error = { 0 };
    trigger->watcher = watcher_new(loop, &(struct watcher_options){ on_event, trigger }, &error);
    if (!trigger->watcher)
        fall_back(trigger, error.message);
    error_clear(&error);
}

void trigger_close(struct trigger *trigger)
{
    watcher_close(trigger->watcher);
    trigger->watcher = NULL;
    uv_close((uv_handle_t *)&trigger->timer, NULL);
}

bool trigger_take(struct trigger *trigger, struct table *hints)
{
    uv_timer_stop(&trigger->timer);
    trigger->first_event_ms = 0;
    return trigger->watcher && watcher_take(trigger->watcher, hints);
}

void trigger_rearm(struct trigger *trigger, bool must_retry)
{
    char *weakness = trigger->watcher ? watcher_weakness(trigger->watcher) : NULL;
    if (weakness)
        fall_back(trigger, weakness);
    free(weakness);
    if (trigger->mode == WATCH_POLL)
        uv_timer_start(&trigger->timer, on_timer, trigger->poll_ms, 0);
    else if (must_retry && trigger->mode == WATCH_AUTO &&
             !uv_is_active((uv_handle_t *)&trigger->timer))
        uv_timer_start(&trigger->timer, on_timer, RETRY_MS, 0);
}

const char *trigger_mode_name(const struct trigger *trigger)
{
    static const char *const names[] = {
        [WATCH_AUTO] = "inotify", [WATCH_POLL] = "poll", [WATCH_OFF] = "off"
    };
    return names[trigger->mode];
}
