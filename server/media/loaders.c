#include "server/media/loaders.h"

#include "codecs/base/parallel.h"
#include "server/media/guids.h"
#include "server/os/clock.h"

enum {
    /* Then an idle loader ends its decoding process, and the archives are closed. */
    REST_AFTER_MS = 5000,
    /* While more jobs wait, results gather this long, to spare the loop a waking for each. */
    GATHER_NS = 1000000,
};

struct media_job *media_job_new(const struct generation *generation)
{
    struct media_job *job = xcalloc(1, sizeof *job);
    job->generation = generation_share(generation);
    atomic_init(&job->stage, -1);
    return job;
}

static void clear_results(struct media_job *job)
{
    shared_list_clear(&job->product);
    shared_unref(job->origin);
    job->origin = NULL;
    table_clear(&job->guids);
    error_clear(&job->error);
}

static void media_job_free(struct media_job *job)
{
    generation_clear(&job->generation);
    free(job->path);
    free(job->importer);
    shared_unref(job->bytes);
    clear_results(job);
    free(job);
}

static void enqueue(struct job_queue *queue, struct media_job *job)
{
    job->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
}

struct reading {
    struct common_reader *reader;
    const struct generation *generation;
};

static int read_from_packs(void *context, struct text path, size_t max_bytes, struct buffer *out,
                           const char **pack, struct error *error)
{
    const struct reading *reading = context;
    struct common_read read = { reading->generation->inventory,
                                reading->generation->registry->packs, path, max_bytes };
    int failure = common_read(reading->reader, &read, out, error);
    *pack = read.pack;
    return failure;
}

static void run_job(struct loaders *loaders, struct decoder *decoder, struct media_job *job)
{
    struct decode_request request = { job->generation.config,
                                      text_of(job->path),
                                      text_of(job->importer),
                                      job->bytes,
                                      job->depth,
                                      .read = read_from_packs,
                                      .context =
                                          &(struct reading){ &loaders->reader, &job->generation },
                                      .stage = &job->stage };
    job->origin = media_origin_new();
    if (!job->path)
        guids_list(&job->guids, &loaders->reader, &job->generation);
    else if (!atomic_load(&job->is_superseded))
        decoder_run(decoder, &request, &job->product, job->origin, &job->error);
    /* Here, since this may be the last reference to a generation. */
    generation_clear(&job->generation);
}

/* With the lock held. NULL when it is time to stop. */
static struct media_job *wait_for_job(struct loaders *loaders, struct decoder *decoder)
{
    uint64_t deadline_ms = clock_ms() + REST_AFTER_MS;
    for (bool has_rested = false; !loaders->waiting.first && !loaders->is_stopping;) {
        if (has_rested) {
            uv_cond_wait(&loaders->has_work, &loaders->lock);
        } else if (!condition_wait_until(&loaders->has_work, &loaders->lock, deadline_ms)) {
            uv_mutex_unlock(&loaders->lock);
            decoder_rest(decoder);
            common_reader_rest(&loaders->reader);
            uv_mutex_lock(&loaders->lock);
            has_rested = true;
        }
    }
    struct media_job *job = loaders->is_stopping ? NULL : loaders->waiting.first;
    if (job)
        loaders->waiting.first = job->next;
    return job;
}

static void hand_in(struct loaders *loaders, struct media_job *job)
{
    uv_mutex_lock(&loaders->lock);
    bool is_first = !loaders->done.first;
    bool is_last = !loaders->waiting.first;
    enqueue(&loaders->done, job);
    loaders->busy_count--;
    uv_mutex_unlock(&loaders->lock);
    if (is_first || is_last)
        bell_ring(loaders->bell, is_last ? 0 : GATHER_NS);
}

static void work(void *context)
{
    struct loaders *loaders = context;
    struct decoder decoder;
    decoder_init(&decoder, loaders->cancel);
    uv_mutex_lock(&loaders->lock);
    for (struct media_job *job; (job = wait_for_job(loaders, &decoder));) {
        uv_mutex_unlock(&loaders->lock);
        run_job(loaders, &decoder, job);
        hand_in(loaders, job);
        uv_mutex_lock(&loaders->lock);
    }
    uv_mutex_unlock(&loaders->lock);
    decoder_rest(&decoder);
}

void loaders_init(struct loaders *loaders, uv_loop_t *loop, void (*on_done)(void *context),
                  void *context)
{
    /* One more than there are cores, so that a single slow file never holds up the others. */
    size_t wanted = parallel_core_count() + 1;
    *loaders = (struct loaders){ .bell = bell_new(loop, on_done, context),
                                 .cancel = cancel_new(),
                                 .most_threads = wanted < MAX_LOADERS ? wanted : MAX_LOADERS };
    uv_mutex_init(&loaders->lock);
    uv_cond_init(&loaders->has_work);
    common_reader_init(&loaders->reader);
}

static void free_jobs(struct media_job *job)
{
    for (struct media_job *next; job; job = next) {
        next = job->next;
        media_job_free(job);
    }
}

static void clear_all_results(uv_work_t *work)
{
    for (struct media_job *job = work->data; job; job = job->next)
        clear_results(job);
}

static void on_results_cleared(uv_work_t *work, int status)
{
    (void)status;
    free_jobs(work->data);
    free(work);
}

/* Freeing a block takes the lock of the heap that it came from. A loader that has lost its core, or
 * a trim, can hold that of the loaders for many milliseconds. */
void media_jobs_discard(struct media_job *first, uv_loop_t *loop)
{
    if (!first)
        return;
    uv_work_t *work = xmalloc(sizeof *work);
    work->data = first;
    uv_queue_work(loop, work, clear_all_results, on_results_cleared);
}

void loaders_stop(struct loaders *loaders)
{
    uv_mutex_lock(&loaders->lock);
    loaders->is_stopping = true;
    uv_cond_broadcast(&loaders->has_work);
    uv_mutex_unlock(&loaders->lock);
    cancel_all_waits(loaders->cancel);
    while (loaders->thread_count)
        uv_thread_join(&loaders->threads[--loaders->thread_count]);
    free_jobs(loaders->waiting.first);
    free_jobs(loaders->done.first);
    common_reader_rest(&loaders->reader);
    cancel_free(loaders->cancel);
    bell_close(loaders->bell);
}

void loaders_add(struct loaders *loaders, struct media_job *job)
{
    uv_mutex_lock(&loaders->lock);
    enqueue(&loaders->waiting, job);
    bool needs_thread = ++loaders->busy_count > loaders->thread_count;
    uv_mutex_unlock(&loaders->lock);
    uv_cond_signal(&loaders->has_work);
    if (!needs_thread || loaders->thread_count == loaders->most_threads)
        return;
    if (uv_thread_create(&loaders->threads[loaders->thread_count], work, loaders) == 0)
        loaders->thread_count++;
    else if (!loaders->thread_count)
        out_of_memory();
}

struct media_job *loaders_take_done(struct loaders *loaders)
{
    uv_mutex_lock(&loaders->lock);
    struct media_job *first = loaders->done.first;
    loaders->done.first = NULL;
    uv_mutex_unlock(&loaders->lock);
    return first;
}
