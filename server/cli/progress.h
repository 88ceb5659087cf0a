/* A count of the files read, on standard error, once a load has taken long enough to wonder. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

struct progress {
    atomic_size_t files;
    uv_thread_t thread;
    bool has_thread;
    uv_mutex_t lock;
    uv_cond_t ended;
    bool has_ended;
};

void progress_start(struct progress *progress);
void progress_stop(struct progress *progress);
