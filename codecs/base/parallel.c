#include "codecs/base/parallel.h"

#include <stdatomic.h>
#include <uv.h>

enum {
    MAX_THREADS = 16,
    SIZE_WORTH_A_THREAD = 256,
};

struct job {
    atomic_size_t next;
    size_t count;
    size_t batch;
    void (*work)(void *context, size_t first, size_t end);
    void *context;
};

static void drain(void *argument)
{
    struct job *job = argument;
    for (size_t first; (first = atomic_fetch_add(&job->next, job->batch)) < job->count;)
        job->work(job->context, first,
                  job->count - first < job->batch ? job->count : first + job->batch);
}

size_t parallel_core_count(void)
{
    return uv_available_parallelism();
}

void parallel_for_batches(size_t count, size_t batch,
                          void (*work)(void *context, size_t first, size_t end), void *context)
{
    struct job job = { .count = count, .batch = batch, .work = work, .context = context };
    uv_thread_t helpers[MAX_THREADS - 1];
    size_t cores = count > batch ? parallel_core_count() : 1;
    size_t started = 0;
    /* A thread that cannot be started only leaves more for this one. */
    while ((started + 1) * batch < count && started + 1 < cores && started + 1 < MAX_THREADS &&
           uv_thread_create(&helpers[started], drain, &job) == 0)
        started++;
    drain(&job);
    while (started)
        uv_thread_join(&helpers[--started]);
}

struct tasks {
    parallel_task *const *list;
    void *context;
};

static void run_tasks(void *context, size_t first, size_t end)
{
    const struct tasks *tasks = context;
    for (size_t i = first; i < end; i++)
        tasks->list[i](tasks->context);
}

void parallel_run(parallel_task *const *tasks, size_t count, size_t size, void *context)
{
    parallel_for_batches(count, size < SIZE_WORTH_A_THREAD ? count : 1, run_tasks,
                         &(struct tasks){ tasks, context });
}
