/* Runs one load at a time on a thread of its own, and commits it on the loop, between two requests.
 *
 *     notice -> scan -> build -> save new indexes -> commit -> announce -> free the old
 *     (loop)    (------------ worker ------------)   (----- loop -----)    (thread pool)
 */
#pragma once

#include "server/load/load.h"

struct daemon;
struct reloader;

/* Either the change set, or the error that says why there is none. Both are borrowed. */
typedef void reload_callback(void *context, const struct change_set *changes,
                             const struct error *error);

struct reload_request {
    const struct operation *operation; /* NULL to look at everything. Such requests share a load. */
    const struct text *arguments;      /* Borrowed until `done` is called. */
    size_t argument_count;
    reload_callback *done; /* May be NULL. */
    void *context;
    struct text token_name; /* Borrowed likewise. */
};

/* Begins the cold start, from the daemon's configuration and its empty registry. */
struct reloader *reloader_start(struct daemon *daemon);
void reloader_stop(struct reloader *reloader);
/* Once the loop has ended. */
void reloader_free(struct reloader *reloader);

/* It is answered by a load that starts after this call. */
void reloader_request(struct reloader *reloader, const struct reload_request *request);
/* Asks for a load that need not look everywhere. */
void reloader_wake(struct reloader *reloader);

/* For a hook's on_batch, with the reloader as its context. */
void reloader_batch_posted(void *reloader);

#define RELOAD_BUCKET_COUNT 8
extern const double reload_bucket_seconds[RELOAD_BUCKET_COUNT];

/* Of the commits that changed something or were asked for. */
struct reload_times {
    uint64_t count;
    double total_seconds;
    uint64_t within[RELOAD_BUCKET_COUNT];
    uint64_t failures;
};

struct reload_status {
    const char *watch_mode;
    double last_milliseconds;
    const char *last_error; /* NULL if the last load was committed. */
    const struct reload_times *times;
};

struct reload_status reloader_status(const struct reloader *reloader);
