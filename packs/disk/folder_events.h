/* What the system reports of single folders, for the watcher to make hints of. The watcher holds
 * its lock around every call but the first two. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/text.h"

#include <uv.h>

struct folder_events;

/* `on_ready` is called on the loop while there are events to read. */
struct folder_events *folder_events_new(uv_loop_t *loop, void (*on_ready)(void *context),
                                        void *context, struct error *error);
/* `on_closed` gets the same context, with the loop's next turn. */
void folder_events_close(struct folder_events *events, void (*on_closed)(void *context));

struct watch_request {
    const char *path;
    bool only_names; /* That come, go or change their mode: writes to files are not wanted. */
    bool refuses_link;
};

/* From any thread. Returns the watch's number, or -1. A folder has one number however it is named,
 * and reports all that was ever asked of it. If the fault is the system's and not the folder's,
 * `weakness` gets a sentence that says so, for the caller to free. */
int folder_events_add(struct folder_events *events, struct watch_request request, char **weakness);
void folder_events_remove(struct folder_events *events, int watch);

/* Such a sentence for a folder whose watch would miss changes, or else NULL. */
char *folder_events_weakness(const char *path);

/* A file is seen empty before its truncation is reported. This waits for one that is under way. */
void folder_events_await_file(const char *path);

enum folder_change {
    FILE_TOUCHED, /* Its mode or times. */
    FILE_CREATED, /* By opening it, or as a link. */
    FILE_WRITTEN, /* Or truncated. */
    FILE_CLOSED,  /* By a program that could write to it. */
    FILE_MOVED_IN,
    FILE_REMOVED, /* Or moved away. */
    FOLDER_CHANGED,
};

struct folder_event {
    int watch;
    struct text name; /* Empty for the folder itself. */
    enum folder_change change;
    bool ends_watch;
    bool is_loss; /* Of any number of events. The rest then means nothing. */
};

/* Hands over one batch, without waiting. False if there was none. */
bool folder_events_read(struct folder_events *events,
                        void (*take)(void *context, const struct folder_event *event),
                        void *context);
