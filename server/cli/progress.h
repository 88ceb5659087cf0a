/* A count of the files read, on standard error, once a load has taken long enough to wonder. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct progress {
    atomic_size_t files;
    pthread_t thread;
    pthread_mutex_t running; /* Held until the end. */
    bool has_thread;
};

void progress_start(struct progress *progress);
void progress_stop(struct progress *progress);
