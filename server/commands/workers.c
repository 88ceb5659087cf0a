#include "server/commands/workers.h"

#include <stdatomic.h>

enum {
    JOBS_PER_LANE = 2
};

struct worker {
    uv_thread_t thread;
    uv_sem_t wake;
    uv_async_t *done;
    struct job *job; /* NULL while it is idle. Woken without one, it ends. */
    atomic_bool has_finished;
};

static void work(void *context)
{
    struct worker *worker = context;
    for (uv_sem_wait(&worker->wake); worker->job; uv_sem_wait(&worker->wake)) {
        worker->job->work(worker->job);
        atomic_store(&worker->has_finished, true);
        uv_async_send(worker->done);
    }
}

/* NULL if the system gives no further thread. */
static struct worker *find_idle(struct workers *workers)
{
    list_each (worker, &workers->all)
        if (!(*worker)->job)
            return *worker;
    struct worker *worker = xcalloc(1, sizeof *worker);
    worker->done = &workers->done;
    uv_sem_init(&worker->wake, 0);
    if (uv_thread_create(&worker->thread, work, worker) == 0) {
        list_add(&workers->all, worker);
        return worker;
    }
    if (!workers->all.count)
        out_of_memory();
    uv_sem_destroy(&worker->wake);
    free(worker);
    return NULL;
}

/* In all lanes, for NULL. */
static size_t count_running(const struct workers *workers, const void *lane)
{
    size_t count = 0;
    list_each (worker, &workers->all)
        count += (*worker)->job && (!lane || (*worker)->job->lane == lane);
    return count;
}

/* Returns whether the job need not wait. It may be left to the caller, in `dropped`. */
static bool try_job(struct workers *workers, struct job *job, bool has_waited, bool takes_doubtful,
                    job_list *dropped)
{
    size_t running = count_running(workers, job->lane);
    if (running >= JOBS_PER_LANE && !workers->is_stopping)
        return false;
    enum job_demand demand = job->demand(job, has_waited);
    if (demand == JOB_DROPPED) {
        list_add(dropped, job);
        return true;
    }
    struct worker *worker =
        demand == JOB_WANTED || (takes_doubtful && !running) ? find_idle(workers) : NULL;
    if (worker) {
        worker->job = job;
        uv_sem_post(&worker->wake);
    }
    return worker != NULL;
}

static void start_waiting(struct workers *workers, bool takes_doubtful, job_list *dropped)
{
    size_t kept = 0;
    list_each (job, &workers->waiting)
        if (!try_job(workers, *job, true, takes_doubtful, dropped))
            workers->waiting.items[kept++] = *job;
    workers->waiting.count = kept;
}

static void end_jobs(job_list *jobs)
{
    list_each (job, jobs)
        (*job)->on_done(*job);
    list_clear(jobs);
}

static void close_if_over(struct workers *workers)
{
    if (!workers->is_stopping || count_running(workers, NULL))
        return;
    list_each (worker, &workers->all) {
        uv_sem_post(&(*worker)->wake);
        uv_thread_join(&(*worker)->thread);
        uv_sem_destroy(&(*worker)->wake);
        free(*worker);
    }
    list_clear(&workers->all);
    list_clear(&workers->waiting);
    uv_close((uv_handle_t *)&workers->done, NULL);
}

static void on_done(uv_async_t *handle)
{
    struct workers *workers = handle->data;
    job_list ended = { 0 };
    list_each (worker, &workers->all) {
        if (atomic_exchange(&(*worker)->has_finished, false)) {
            list_add(&ended, (*worker)->job);
            (*worker)->job = NULL;
        }
    }
    start_waiting(workers, false, &ended);
    start_waiting(workers, true, &ended);
    end_jobs(&ended);
    close_if_over(workers);
}

void workers_init(struct workers *workers, uv_loop_t *loop)
{
    uv_async_init(loop, &workers->done, on_done);
    workers->done.data = workers;
}

void workers_add(struct workers *workers, struct job *job)
{
    job_list dropped = { 0 };
    if (!try_job(workers, job, false, true, &dropped))
        list_add(&workers->waiting, job);
    end_jobs(&dropped);
}

void workers_stop(struct workers *workers)
{
    workers->is_stopping = true;
    uv_async_send(&workers->done);
}
