/* Decides when to look at the packs: once file events have settled, or by the clock when polling.
 * Unless `settle_ms` is set, it also waits for files to be closed, and less long after a single
 * save. Now and then it also audits the events with a scan of everything, and polls if that
 * finds news. */
#pragma once

#include "config/config.h"
#include "packs/disk/watcher.h"

struct trigger {
    struct watcher *watcher; /* NULL unless file events are in use. */
    enum watch_mode wanted;
    enum watch_mode mode; /* WATCH_AUTO only while they are, whatever their source. */
    size_t settle_ms;
    bool follows_saves;
    size_t poll_ms;
    uv_timer_t timer;
    uint64_t first_event_ms; /* Of those not yet taken, or 0. */
    uint64_t event_due_ms;   /* For an edit that an audit has found, or 0. */
    uint64_t last_event_ms;
    /* Whether single saves that follow each other closely may be one slow copy. */
    enum {
        RUN_NONE,
        RUN_SUSPECTED, /* So the next gets the whole period. */
        RUN_OF_SAVES,  /* Nothing more came in that, so their writer waits for each. */
    } run;
    uv_timer_t writer_timer;   /* Repeats while files are unfinished. */
    bool was_spoilt;           /* The last scan. */
    uint64_t first_try_ms;     /* When the first began of those that were. */
    uint64_t scanned_since_ms; /* What first_event_ms was when the last scan began. */
    struct table left_over;    /* Hints of a scan that was not committed. */
    bool is_behind; /* The last scan was not committed, so the next may find news without an event.
                     */
    bool needs_everything;
    size_t busy_count;      /* What busy_files_met was when the last scan began. */
    uint64_t busy_pause_ms; /* Until a file that another program held is tried again, or 0. */
    uv_timer_t audit_timer;
    bool is_audit_due;
    double audit_ms; /* The processor time of the last one. */
    void (*on_due)(void *context);
    void *context;
};

/* Where one scan is to look. */
struct scan_scope {
    struct table hints;
    bool is_everywhere;
    bool may_be_dropped; /* Nobody waits for it, so it can be if it is spoilt. */
    bool was_audit_due;
    bool is_audit; /* That, and no event has given a reason for it. */
};

struct scan_outcome {
    bool was_committed;
    bool found_edits;
    bool must_retry;
    double milliseconds;
    bool was_spoilt; /* And therefore not committed. */
};

void trigger_init(struct trigger *trigger, uv_loop_t *loop, void (*on_due)(void *context),
                  void *context);

/* No scan may be running for these three. Configuring returns whether a scan should follow. */
bool trigger_configure(struct trigger *trigger, const struct config *config);
/* The same for a tool that exists to follow edits, and so takes `watch: off` for `auto`. */
bool trigger_configure_on(struct trigger *trigger, const struct config *config);
void trigger_close(struct trigger *trigger);

/* Whether file events have come that no scan has taken. */
bool trigger_has_events(struct trigger *trigger);
void trigger_begin_scan(struct trigger *trigger, struct scan_scope *scan_scope);
void trigger_end_scan(struct trigger *trigger, const struct scan_scope *scan_scope,
                      const struct scan_outcome *outcome);

const char *trigger_mode_name(const struct trigger *trigger);
