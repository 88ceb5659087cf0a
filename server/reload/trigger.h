/* Decides when to look at the packs: once file events have settled, or by the clock when polling.
 */
#pragma once

#include "config/config.h"
#include "packs/watcher.h"

struct trigger {
    struct watcher *watcher; /* NULL unless inotify is in use. */
    enum watch_mode mode;    /* WATCH_AUTO only while inotify is in use. */
    uv_timer_t timer;
    uint64_t first_event_ms; /* Of those not yet taken, or 0. */
    size_t settle_ms;
    size_t poll_ms;
    void (*on_due)(void *context);
    void *context;
};

void trigger_init(struct trigger *trigger, uv_loop_t *loop, const struct config *config,
                  void (*on_due)(void *context), void *context);
/* No scan may be running. */
void trigger_close(struct trigger *trigger);

/* For a scan that is starting. False if it has to look everywhere. */
bool trigger_take(struct trigger *trigger, struct table *hints);

/* For a scan that has ended. One that could not be committed is tried again. */
void trigger_rearm(struct trigger *trigger, bool must_retry);

const char *trigger_mode_name(const struct trigger *trigger);
