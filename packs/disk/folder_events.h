/* What the system reports of folders, for the watcher to make hints of. It comes from inotify, or
 * from libuv's file events. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/text.h"

#include <uv.h>

enum folder_change {
    FILE_TOUCHED, /* Its mode or times. */
    FILE_CREATED, /* By opening it, or as a link. */
    FILE_WRITTEN, /* Or truncated. */
    FILE_CLOSED,  /* By a program that could write to it. */
    FILE_MOVED_IN,
    FILE_REMOVED,     /* Or moved away. */
    FILE_HAS_CONTENT, /* From a source that cannot tell whether its writer is done. */
    FOLDER_CHANGED,
};

struct folder_event {
    int watch;
    struct text name; /* Empty for the folder itself. In a tree, it may have several steps. */
    enum folder_change change;
    bool ends_watch;
    bool is_loss; /* Of any number of events. The rest then means nothing. */
};

struct watch_request {
    const char *path;
    bool only_names; /* That come, go or change their mode: writes to files are not wanted. */
    bool refuses_link;
    bool is_tree; /* With all folders below it. Only where folder_events_watch_trees. */
};

typedef void event_taker(void *context, const struct folder_event *event);

/* The watcher holds its lock around every call but the first two. */
struct event_source {
    const char *name;
    /* `on_ready` is called on the loop while there are events to read. NULL after a failure. */
    void *(*open)(uv_loop_t *loop, void (*on_ready)(void *context), void *context,
                  struct error *error);
    /* `on_closed` gets the same context, with the loop's next turn. */
    void (*close)(void *events, void (*on_closed)(void *context));
    /* From any thread. Returns the watch's number, or -1. A folder has one number however it is
     * named, and reports all that was ever asked of it. If the fault is the system's and not the
     * folder's, `weakness` gets a sentence that says so, for the caller to free. */
    int (*add)(void *events, struct watch_request request, char **weakness);
    void (*remove)(void *events, int watch);
    /* Hands over one batch, without waiting for more to happen. False if there was none. */
    bool (*read)(void *events, event_taker *take, void *context);
};

extern const struct event_source libuv_events;

/* The rest is what each system says of itself. */

const struct event_source *folder_events_best_source(void);
/* Such a sentence for a folder whose watch would miss changes, or else NULL. */
char *folder_events_weakness(const char *path);
/* And for one that cannot be watched, from libuv's error. */
char *folder_events_refusal(const char *path, int status);
/* A file is seen empty before its truncation is reported. This waits for one that is under way. */
void folder_events_await_file(const char *path);
/* Whether a pack has one watch for all of it, and not one for each folder. */
bool folder_events_watch_trees(void);

/* The path to give libuv, for the caller to free. Events of the folder itself then have no name. */
char *folder_events_libuv_path(const char *path);
/* After this many events at once, libuv may have dropped others without a word. */
size_t folder_events_libuv_burst(void);
/* The name of an event as the disk spells it, for the caller to free. NULL if it already does. */
char *folder_events_respell(const char *folder, const char *name);
