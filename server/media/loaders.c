#include "server/media/loaders.h"

#include "codecs/base/parallel.h"
#include "server/media/guids.h"
#include "server/os/deadline.h"

#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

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
    job->origin = media_origin_new();
    atomic_init(&job->stage, -1);
    return job;
}

void media_job_free(struct media_job *job)
{
    generation_clear(&job->generation);
    free(job->path);
    free(job->importer);
    shared_unref(job->bytes);
    shared_list_clear(&job->product);
    shared_unref(job->origin);
    table_clear(&job->guids);
    error_clear(&job->error);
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
    struct timespec deadline = deadline_after(CLOCK_MONOTONIC, REST_AFTER_MS);
    for (bool has_rested = false; !loaders->waiting.first && !loaders->is_stopping;) {
        if (has_rested) {
            pthread_cond_wait(&loaders->has_work, &loaders->lock);
        } else if (pthread_cond_timedwait(&loaders->has_work, &loaders->lock, &deadline) != 0) {
            pthread_mutex_unlock(&loaders->lock);
            decoder_rest(decoder);
            common_reader_rest(&loaders->reader);
            pthread_mutex_lock(&loaders->lock);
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
    pthread_mutex_lock(&loaders->lock);
    bool is_first = !loaders->done.first;
    bool is_last = !loaders->waiting.first;
    enqueue(&loaders->done, job);
    loaders->busy_count--;
    pthread_mutex_unlock(&loaders->lock);
    if (is_first || is_last)
        timerfd_settime(loaders->bell, 0,
                        &(struct itimerspec){ .it_value.tv_nsec = is_last ? 1 : GATHER_NS }, NULL);
}

static void *work(void *context)
{
    struct loaders *loaders = context;
    struct decoder decoder;
    decoder_init(&decoder, loaders->cancel);
    pthread_mutex_lock(&loaders->lock);
    for (struct media_job *job; (job = wait_for_job(loaders, &decoder));) {
        pthread_mutex_unlock(&loaders->lock);
        run_job(loaders, &decoder, job);
        hand_in(loaders, job);
        pthread_mutex_lock(&loaders->lock);
    }
    pthread_mutex_unlock(&loaders->lock);
    decoder_rest(&decoder);
    return NULL;
}

void loaders_init(struct loaders *loaders)
{
    *loaders =
        (struct loaders){ timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC),
                          .cancel = eventfd(0, EFD_CLOEXEC), .lock = PTHREAD_MUTEX_INITIALIZER };
    if (loaders->bell < 0 || loaders->cancel < 0)
        out_of_memory();
    monotonic_condition_init(&loaders->has_work);
    common_reader_init(&loaders->reader);
}

static void free_jobs(struct media_job *job)
{
    for (struct media_job *next; job; job = next) {
        next = job->next;
        media_job_free(job);
    }
}

void loaders_stop(struct loaders *loaders)
{
    pthread_mutex_lock(&loaders->lock);
    loaders->is_stopping = true;
    pthread_cond_broadcast(&loaders->has_work);
    pthread_mutex_unlock(&loaders->lock);
    eventfd_write(loaders->cancel, 1);
    while (loaders->thread_count)
        pthread_join(loaders->threads[--loaders->thread_count], NULL);
    free_jobs(loaders->waiting.first);
    free_jobs(loaders->done.first);
    common_reader_rest(&loaders->reader);
    close(loaders->cancel);
    close(loaders->bell);
}

void loaders_add(struct loaders *loaders, struct media_job *job)
{
    pthread_mutex_lock(&loaders->lock);
    enqueue(&loaders->waiting, job);
    bool needs_thread = ++loaders->busy_count > loaders->thread_count;
    pthread_cond_signal(&loaders->has_work);
    pthread_mutex_unlock(&loaders->lock);
    /* One more than there are cores, so that a single slow file never holds up the others. */
    if (!needs_thread || loaders->thread_count == MAX_LOADERS ||
        loaders->thread_count > parallel_core_count())
        return;
    if (pthread_create(&loaders->threads[loaders->thread_count], NULL, work, loaders) == 0)
        loaders->thread_count++;
    else if (!loaders->thread_count)
        out_of_memory();
}

struct media_job *loaders_take_done(struct loaders *loaders)
{
    eventfd_read(loaders->bell, &(eventfd_t){ 0 });
    pthread_mutex_lock(&loaders->lock);
    struct media_job *first = loaders->done.first;
    loaders->done.first = NULL;
    pthread_mutex_unlock(&loaders->lock);
    return first;
}
