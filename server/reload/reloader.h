/* Runs one load at a time on a thread of its own, and commits it on the loop, between two requests.
 *
 *     notice -> scan -> build -> gate -> save -> commit -> announce -> free the old
 *     (loop)    (---------- worker ----------)   (----- loop -----)    (thread pool)
 *
 * Dry runs commit nothing, so they have a queue and a thread of their own, and hold up no commit.
 */
#pragma once

#include "server/events/announcement.h"
#include "server/load/load.h"

#include <uv.h>

struct reloader;

/* All of it is borrowed. A load whose change is held commits too, but only its generation. */
struct commit {
    const struct generation *generation;
    const struct hold *hold; /* With one, its registry is served, and not the generation's. */
    const struct edits *edits;
    const struct change_set *changes; /* To what is served. May be NULL if that is the same. */
    const struct announcement *announcement;
};

/* What it points to must outlast the reloader. The callbacks run on the loop. */
struct reloader_options {
    const struct config *config;
    const struct config_request *command_line;
    struct state *state;
    struct recorder *recorder;
    const char *run_id;
    void (*on_commit)(void *context, const struct commit *commit);
    /* The first load has failed, so there is nothing to serve. */
    void (*on_failed_start)(void *context, const struct error *error);
    /* A load waits for the answer to a batch that it has posted to a hook. */
    void (*on_batch)(void *context);
    /* As in struct load. This one runs on that load's thread. */
    void (*before_first_scan)(void *context, const struct load *load);
    void *context;
};

/* Either the change set, or the error that says why there is none. Both are borrowed. */
typedef void reload_callback(void *context, const struct change_set *changes,
                             const struct error *error);

struct reload_request {
    /* Borrowed until `done` is called. NULL to look at everything; such requests share a load. */
    const struct load_request *load;
    reload_callback *done; /* May be NULL. */
    /* May be NULL. If it says so when a dry run's turn comes, that is answered with an error. */
    bool (*is_abandoned)(void *context);
    /* May be NULL. It is shown a load that has succeeded, on that load's thread. */
    void (*examine)(void *context, const struct load *load, uint64_t milliseconds);
    void *context;
};

/* Begins the cold start. */
struct reloader *reloader_start(uv_loop_t *loop, const struct reloader_options *options);
void reloader_stop(struct reloader *reloader);
/* Once the loop has ended. */
void reloader_free(struct reloader *reloader);

/* It is answered by a load that starts after this call. */
void reloader_request(struct reloader *reloader, const struct reload_request *request);
/* Only for the callback of a dry run that worked: why its change would be held. */
enum hold_reason reloader_dry_verdict(const struct reloader *reloader);
/* Asks for a load that need not look everywhere. */
void reloader_wake(struct reloader *reloader);

/* What `ended_loads` will be once the file events so far have had their load. It starts none. */
uint64_t reloader_last_due(struct reloader *reloader);
/* There is one observer, which is called whenever `ended_loads` has grown. */
void reloader_observe(struct reloader *reloader, void (*observer)(void *context), void *context);

/* Loads that start from now on show their changes to the hook. They ask hooks in the order added.
 */
void reloader_add_hook(struct reloader *reloader, struct hook *hook);
void reloader_remove_hook(struct reloader *reloader, const struct hook *hook);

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
    uint64_t ended_loads; /* Committed or not, but without dry runs. */
    /* Those of them that had something new to look at, even if no event came of it. */
    uint64_t changes_noticed;
};

struct reload_status reloader_status(const struct reloader *reloader);
