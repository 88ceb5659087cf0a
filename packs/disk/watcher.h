/* Turns the system's file events into hints.
 *
 * A scan says what to watch, from its own thread, just before it reads there. So no change can fall
 * between the reading and the watching. Those calls accept a NULL watcher. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/table.h"
#include "packs/disk/saves.h"

#include <uv.h>

struct watcher;

struct watcher_options {
    /* Called on the loop whenever there is more to take. */
    void (*on_event)(void *context);
    void *context;
    const struct event_source *source; /* NULL for the system's best. */
    bool watches_trees;                /* Even if the system would rather not. */
};

struct watcher *watcher_new(uv_loop_t *loop, const struct watcher_options *options,
                            struct error *error);
/* No scan may be running. The memory goes with the loop's next turn. */
void watcher_close(struct watcher *watcher);

const char *watcher_source_name(const struct watcher *watcher);

/* Moves what has been noticed into `hints`. False if events were lost, and anything may have
 * changed. */
bool watcher_take(struct watcher *watcher, struct table *hints);

/* From then on it tells finished saves from others, and the calls below it do as those of saves.h.
 * Otherwise no file is unfinished. No scan may be running. */
void watcher_follow_saves(struct watcher *watcher, bool follows);
bool watcher_has_one_save(struct watcher *watcher);
bool watcher_has_unfinished(struct watcher *watcher);
enum save_progress watcher_review_saves(struct watcher *watcher);
void watcher_stop_waiting(struct watcher *watcher);
/* These two call on_event if they leave something to take. */
void watcher_expire_saves(struct watcher *watcher);
void watcher_begin_scan(struct watcher *watcher, struct table *hints, struct scan_caution caution);
void watcher_end_scan(struct watcher *watcher);
/* For the scan's thread, once it has read: whether it may have met half of a file. NULL is not. */
bool watcher_is_scan_spoilt(struct watcher *watcher);

/* Reads the events that the loop has not come to yet, calling on_event if they matter. */
void watcher_catch_up(struct watcher *watcher);

/* How many different paths are hinted. */
size_t watcher_hint_count(struct watcher *watcher);

/* Why events cannot be relied on, for the caller to free, or NULL if they can. */
char *watcher_weakness(struct watcher *watcher);

/* A folder of content, given as a pack's path and a path inside it. */
void watcher_enter_folder(struct watcher *watcher, const char *pack, struct text folder);
void watcher_leave_folder(struct watcher *watcher, const char *pack, struct text folder);

/* These only wake the next scan, and last until it has had its chance to ask again. A NULL name is
 * any. A path is followed at every step, through links, and need not exist. */
void watcher_follow_name(struct watcher *watcher, const char *folder, const char *name);
void watcher_follow_path(struct watcher *watcher, const char *path);
/* Ends whatever has not been followed since the last call. */
void watcher_drop_unfollowed(struct watcher *watcher);

/* Whether a scan has stopped watching a pack's folder since the last call. If that scan is not
 * committed, only a walk of everything watches the folder again. */
bool watcher_has_left_folders(struct watcher *watcher);
