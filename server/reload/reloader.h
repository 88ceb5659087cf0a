/* Runs one load at a time on a thread of its own, and commits it on the loop, between two requests.
 *
 *     notice -> scan -> build -> save new indexes -> commit -> announce -> free the old
 *     (loop)    (------------ worker ------------)   (----- loop -----)    (thread pool)
 */
#pragma once

#include "store/change_set.h"

struct daemon;
struct reloader;

/* Either the change set that was committed, or why there is none. */
typedef void reload_callback(void *context, const struct change_set *changes, const char *error);

/* Begins the cold start. */
struct reloader *reloader_start(struct daemon *daemon);
void reloader_stop(struct reloader *reloader);
/* Once the loop has ended. */
void reloader_free(struct reloader *reloader);

/* Looks at everything, in a scan that starts after this call. `done` may be NULL. */
void reloader_rescan(struct reloader *reloader, reload_callback *done, void *context);

struct reload_status {
    const char *watch_mode;
    double last_milliseconds;
    const char *last_error; /* NULL if the last load was committed. */
};

struct reload_status reloader_status(const struct reloader *reloader);
