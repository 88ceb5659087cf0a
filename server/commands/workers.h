/* Threads for the calls that are too slow for the loop. A job waits only for others of its lane, so
 * a crowd that asks one costly question cannot hold up any other kind of call. All but a job's
 * `work` runs on the loop. */
#pragma once

#include "codecs/base/list.h"

#include <uv.h>

enum job_demand {
    JOB_WANTED,
    JOB_DOUBTFUL, /* It runs only while its lane has nothing else to do. */
    JOB_DROPPED,
};

struct job {
    const void *lane;
    void (*work)(struct job *job);
    /* Also for one that was dropped, without its work. */
    void (*on_done)(struct job *job);
    /* Asked again whenever the job might start. */
    enum job_demand (*demand)(struct job *job, bool has_waited);
};

typedef LIST(struct job *) job_list;

struct workers {
    uv_async_t done;
    LIST(struct worker *) all; /* Each is started when first needed. */
    job_list waiting;
    bool is_stopping;
};

void workers_init(struct workers *workers, uv_loop_t *loop);
void workers_add(struct workers *workers, struct job *job);
/* The loop goes on until the jobs have ended. Any that is added after this must be dropped. */
void workers_stop(struct workers *workers);
