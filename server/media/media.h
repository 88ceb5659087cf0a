/* Media on the loop: the library of handles, and the loads, references and waits that change it. */
#pragma once

#include "server/media/loaders.h"

#include <uv.h>

/* They run on the loop. */
struct media_callbacks {
    /* A load has ended, a commit has come, or a time from media_wake_at has passed. */
    void (*on_progress)(void *context);
    /* An event is written only if someone may be listening. */
    bool (*wants_events)(void *context);
    void (*on_event)(void *context, struct text json);
    void *context;
};

struct media {
    uv_loop_t *loop;
    struct media_callbacks callbacks;
    bool is_stopping;
    struct generation generation;
    struct library library;
    struct loaders loaders;

    uv_timer_t timer;
    uint64_t timer_due_ms; /* 0 while it is not set. */
    uv_work_t trimming;
    bool is_trimming;
    retired_list being_freed;

    /* A job learns which files it needs only as it goes, so changes are kept until all jobs end. */
    size_t job_count;
    uint64_t epoch;        /* Counts commits. */
    uint64_t epoch_of_all; /* The last that may have changed any file. */
    struct table late_changes;

    struct table lease_owners;
    size_t holding_count;
    uint64_t nameless_count;

    struct table guids;
    struct media_job *guid_job;
    bool guids_are_current;
};

/* media.c */

struct media *media_new(uv_loop_t *loop, struct media_callbacks callbacks);
void media_stop(struct media *media);
/* Once the loop has ended. */
void media_free(struct media *media);

/* After each commit. Reloads what was read from a file that has changed. */
void media_follow(struct media *media, const struct generation *generation,
                  const struct edits *edits);

/* The disk may be ahead of the last commit. If FILE.GET has kept bytes of another hash, it reads
 * the file again. An empty hash stands for a file that cannot be read. */
void media_expect_file(struct media *media, struct text path, const char *sha256);

/* Whether a file that a finished job has read has changed since that job began. */
bool media_job_is_outdated(const struct media *media, const struct media_job *job);

const struct media_settings *media_settings_of(const struct media *media);
uint64_t media_now(const struct media *media);
/* Leases, waits and idle assets are looked at again no later than this. */
void media_wake_at(struct media *media, uint64_t time_ms);

void media_end_use(struct media *media, struct media_asset *asset);
/* Drops the assets that have been idle since `time_ms` or longer. Returns how many handles went. */
size_t media_collect(struct media *media, uint64_t time_ms);
/* Drops idle assets, the oldest first, until so many more bytes and handles fit. */
bool media_make_room(struct media *media, size_t bytes, size_t handles, struct error *error);

/* requests.c */

struct media_request {
    struct text path;     /* Perhaps of a sub-asset. */
    struct text importer; /* None for the one that its extension has. */
    enum media_depth depth;
};

/* Borrowed. NULL, and no error, if it has no handle. */
struct media_asset *media_find(struct media *media, const struct media_request *request,
                               struct error *error);
/* The asset, on its way if need be, with a use for the caller to end. */
struct media_asset *media_request(struct media *media, const struct media_request *request,
                                  struct error *error);
/* Likewise. An `owner`, if given, holds it from then on. */
struct media_asset *media_store(struct media *media, const struct media_request *request,
                                struct text bytes, struct media_asset *owner, struct error *error);
/* Likewise a batch or an alloc, which has no path. */
struct media_asset *media_new_nameless(struct media *media, enum media_type type, size_t bytes,
                                       struct error *error);
struct media_asset *media_new_batch(struct media *media, enum media_depth depth, const char *maker,
                                    struct error *error);

void media_request_pixels(struct media *media, struct media_asset *texture);
void media_request_guids(struct media *media);

/* A job that is under way for it no longer counts. */
void media_start_job(struct media *media, struct media_asset *asset);

/* results.c */

void media_finish_job(struct media *media, struct media_job *job);
/* For one that its parent has not given. */
void media_fail_sub_asset(struct media *media, struct media_asset *asset);
/* The handle stays good. False if it is not loaded, or is being loaded. */
bool media_unload(struct media *media, struct media_asset *asset);

/* describe.c */

const char *media_state_name(const struct media_asset *asset);
/* As JSON. */
void media_describe(struct media *media, const struct media_asset *asset, struct buffer *json);
/* Reports `event`, such as "failed". With "loaded", the asset's type goes before it. */
void media_announce(struct media *media, const struct media_asset *asset, const char *event);

/* Calls `visit` for each texture file that the facts name. */
void media_each_texture(const struct media_part *part,
                        void (*visit)(void *context, const struct media_request *texture),
                        void *context);
