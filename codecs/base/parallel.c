#include "codecs/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    MAX_THREADS = 16
};

struct job {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t number);
    void *context;
};

static void *drain(void *argument)
{
    struct job *job = argument;
    for (size_t number; (number = atomic_fetch_add(&job->next, 1)) < job->count;)
        job->work(job->context, number);
    return NULL;
}

static size_t core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

void parallel_for(size_t count, void (*work)(void *context, size_t number), void *context)
{
    struct job job = { .count = count, .work = work, .context = context };
    pthread_t helpers[MAX_THREADS - 1];
    size_t cores = core_count();
    size_t started = 0;
    /* A thread that cannot be started only leaves more for this one. */
    while (started + 1 < count && started + 1 < cores && started + 1 < MAX_THREADS &&
           pthread_create(&helpers[started], NULL, drain, &job) == 0)
        started++;
    drain(&job);
    while (started)
        pthread_join(helpers[--started], NULL);
}
