/* The threads that read media files and wait for their decoding. They start with the first job. */
#pragma once

#include "packs/common.h"
#include "server/load/generation.h"
#include "server/media/decoder.h"
#include "server/os/bell.h"

#define MAX_LOADERS 8

struct media_job {
    struct generation generation;
    struct media_asset *asset; /* For the loop alone. NULL for a job that lists GUIDs. */
    char *path;
    char *importer;
    const struct blob *bytes;
    enum media_depth depth;
    uint64_t epoch;
    atomic_int stage; /* -1 while it waits. */
    atomic_bool is_superseded;

    media_product product;
    struct media_origin *origin;
    struct table guids; /* Paths by GUID. */
    struct error error;
    struct media_job *next;
};

struct media_job *media_job_new(const struct generation *generation);

struct job_queue {
    struct media_job *first;
    struct media_job *last;
};

struct loaders {
    struct bell *bell;
    struct common_reader reader;
    int cancel;
    uv_thread_t threads[MAX_LOADERS];
    size_t thread_count;
    size_t most_threads;

    uv_mutex_t lock; /* For the rest. */
    uv_cond_t has_work;
    struct job_queue waiting;
    struct job_queue done;
    size_t busy_count;
    bool is_stopping;
};

/* `on_done` runs on the loop, when there are jobs to take. */
void loaders_init(struct loaders *loaders, uv_loop_t *loop, void (*on_done)(void *context),
                  void *context);
/* Ends the work under way, and frees all jobs. */
void loaders_stop(struct loaders *loaders);

void loaders_add(struct loaders *loaders, struct media_job *job);
/* A chain of the jobs that are done, for the caller to discard. */
struct media_job *loaders_take_done(struct loaders *loaders);
void media_jobs_discard(struct media_job *first, uv_loop_t *loop);
