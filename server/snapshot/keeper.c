#include "server/snapshot/keeper.h"

#include "server/os/allocator.h"
#include "server/os/log.h"

enum {
    /* A pause counts once it is this long, and so many times what the last file took to write. */
    LEAST_PAUSE_MS = 1000,
    PAUSE_FACTOR = 5,
    /* Without one, the file is written after that many all the same. */
    MOST_PAUSES_AWAITED = 30,
    /* After a failure, each further attempt waits twice as long, up to this. */
    LONGEST_RETRY_MS = 300000,
    /* Each commit sends all of the delta to each reader again. */
    MAX_DELTA_BYTES = 4 << 20,
    BYTES_WORTH_A_TRIM = 1 << 20,
};

struct keeper {
    uv_timer_t timer;
    struct keeper_options options;
    bool is_stopping;

    /* As of the last commit. */
    struct generation generation;
    const struct registry *served;
    bool has_hold;
    bool has_had_transients;
    uint64_t change_count;

    const struct snapshot_file *offered;
    const struct edition *edition; /* The newest. NULL until there is a file. */
    const struct registry *base;   /* That its file holds. */
    bool needs_whole;              /* No delta leads from there to what is served. */
    bool file_is_lost;

    struct keeper_job *renewal; /* Of the file or the seal. */
    struct keeper_job *delta;
    uint64_t sealed_change_count;
    uint64_t behind_since_ms; /* 0 unless the timer waits for a pause. */
    uint64_t pause_ms;
    uint64_t retry_ms;
    uint64_t failed_ms;
    char *error;
    const char *unsealed;
};

/* It holds references, which it gives up off the loop, since they may be a generation's last. */
struct keeper_job {
    uv_work_t work;
    struct keeper *keeper;
    struct generation generation;
    const struct registry *served;
    const struct registry *base;
    const struct snapshot_file *file;
    struct seal_subject subject;
    uint64_t change_count;
    size_t max_bytes;
    bool writes;
    atomic_bool is_outdated; /* A commit has come since, so a seal would be of no use. */

    struct edition *edition;
    struct seal_outcome sealing;
    struct error error;
    uint64_t milliseconds;
};

static void edition_clear(void *object)
{
    struct edition *edition = object;
    shared_unref(edition->file);
    shared_unref(edition->delta);
}

static struct edition *edition_new(const struct snapshot_file *file, const struct blob *delta,
                                   uint64_t generation)
{
    struct edition *edition = shared_new(sizeof *edition, edition_clear);
    edition->file = file;
    edition->delta = delta;
    edition->generation = generation;
    return edition;
}

static const struct snapshot_file *file_of(const struct keeper *keeper)
{
    return keeper->edition ? keeper->edition->file : NULL;
}

static struct keeper_job *job_new(struct keeper *keeper)
{
    struct keeper_job *job = xcalloc(1, sizeof *job);
    *job = (struct keeper_job){ .work.data = job,
                                .keeper = keeper,
                                .generation = generation_share(&keeper->generation),
                                .served = shared_ref(keeper->served),
                                .base = shared_ref(keeper->base),
                                .file = shared_ref(file_of(keeper)),
                                .change_count = keeper->change_count };
    job->subject = (struct seal_subject){ .generation = &job->generation,
                                          .has_hold = keeper->has_hold,
                                          .has_had_transients = keeper->has_had_transients,
                                          .cancelled = &job->is_outdated };
    return job;
}

static void job_clear(uv_work_t *work)
{
    struct keeper_job *job = work->data;
    bool was_large = job->milliseconds && job->file && job->file->facts.length > BYTES_WORTH_A_TRIM;
    generation_clear(&job->generation);
    shared_unref(job->served);
    shared_unref(job->base);
    shared_unref(job->file);
    shared_unref(job->edition);
    error_clear(&job->error);
    if (was_large)
        allocator_trim();
}

static void on_job_cleared(uv_work_t *work, int status)
{
    (void)status;
    free(work->data);
}

static void job_end(struct keeper_job *job)
{
    struct keeper *keeper = job->keeper;
    uv_queue_work(keeper->timer.loop, &job->work, job_clear, on_job_cleared);
    if (!keeper->is_stopping)
        keeper->options.on_progress(keeper->options.context);
}

/* The job takes the old one away. */
static void take_edition(struct keeper *keeper, struct keeper_job *job)
{
    struct edition *old = (struct edition *)keeper->edition;
    keeper->edition = job->edition;
    job->edition = old;
}

static bool file_is_behind(const struct keeper *keeper)
{
    return !keeper->base || keeper->base->generation != keeper->served->generation ||
           keeper->base->rules != keeper->served->rules || keeper->file_is_lost;
}

void keeper_check_file(struct keeper *keeper)
{
    /* A job may be about to replace it. */
    if (!keeper->edition || keeper->file_is_lost || (keeper->renewal && keeper->renewal->writes) ||
        snapshot_file_is_in_place(file_of(keeper)))
        return;
    keeper->file_is_lost = true;
    log_line("warning: %s was removed or changed; the snapshot is made again",
             file_of(keeper)->path);
}

static void renew(struct keeper *keeper);

static void on_pause(uv_timer_t *timer)
{
    keeper_check_file(timer->data);
    renew(timer->data);
}

static void await_pause(struct keeper *keeper)
{
    uint64_t now = uv_now(keeper->timer.loop);
    if (!keeper->behind_since_ms)
        keeper->behind_since_ms = now;
    if (!keeper->is_stopping &&
        (now - keeper->behind_since_ms < MOST_PAUSES_AWAITED * keeper->pause_ms ||
         !uv_is_active((uv_handle_t *)&keeper->timer)))
        uv_timer_start(&keeper->timer, on_pause, keeper->pause_ms + keeper->retry_ms, 0);
}

static void back_off(struct keeper *keeper)
{
    keeper->retry_ms = 2 * keeper->retry_ms + LEAST_PAUSE_MS;
    if (keeper->retry_ms > LONGEST_RETRY_MS)
        keeper->retry_ms = LONGEST_RETRY_MS;
    await_pause(keeper);
}

static void make_seal(uv_work_t *work)
{
    struct keeper_job *job = work->data;
    uint64_t started = uv_hrtime();
    job->subject.file = job->file;
    job->sealing = seal_make(&job->keeper->options.inputs, &job->subject);
    job->milliseconds = (uv_hrtime() - started) / 1000000 + 1;
}

static void on_sealed(uv_work_t *work, int status)
{
    (void)status;
    struct keeper_job *job = work->data;
    struct keeper *keeper = job->keeper;
    keeper->renewal = NULL;
    keeper->unsealed = job->sealing.refusal;
    if (keeper->change_count != job->change_count) {
        await_pause(keeper);
    } else if (job->sealing.may_pass) {
        back_off(keeper);
    } else {
        keeper->sealed_change_count = job->change_count;
        keeper->retry_ms = 0;
    }
    job_end(job);
}

/* At a start, the file that is there is mostly the right one, and readers have it mapped. */
static const struct snapshot_file *read_leftover(const char *folder)
{
    struct snapshot snapshot = { 0 };
    struct error error = { 0 };
    const struct snapshot_file *file = snapshot_file_map(folder, &snapshot, &error);
    if (!file && error.kind != ERROR_GONE)
        log_line("warning: %s; the snapshot is made again", error.message);
    error_clear(&error);
    open_file_unmap(snapshot.bytes);
    return file;
}

static void write_file(uv_work_t *work)
{
    struct keeper_job *job = work->data;
    const char *folder = job->keeper->options.inputs.folder;
    uint64_t started = uv_hrtime();
    bool has_answered_from_it = !job->base && job->file;
    if (!job->base && !job->file)
        job->file = read_leftover(folder);
    const struct snapshot_file *file =
        snapshot_file_write(folder, job->served, job->base ? NULL : job->file, &job->error);
    if (file && has_answered_from_it &&
        !text_equal(content_hash_text(&file->facts.id), content_hash_text(&job->file->facts.id)))
        log_line("warning: the snapshot differed from the packs by the time that they were loaded, "
                 "so some of the first lookups may have had older values");
    if (file) {
        job->edition = edition_new(file, NULL, job->served->generation);
        shared_unref(job->file);
        job->file = shared_ref(file);
    }
    job->milliseconds = (uv_hrtime() - started) / 1000000 + 1;
}

static void note_failure(struct keeper *keeper, const char *message)
{
    if (message && !text_equal(text_of(message), text_of(keeper->error)))
        log_line("warning: %s; until there is a new snapshot, mapped readers may fall behind, and "
                 "a start takes longer",
                 message);
    else if (!message && keeper->error)
        log_line("the snapshot is written again");
    string_replace(&keeper->error, xstrdup(message));
    keeper->failed_ms = uv_now(keeper->timer.loop);
}

static void on_written(uv_work_t *work, int status)
{
    (void)status;
    struct keeper_job *job = work->data;
    struct keeper *keeper = job->keeper;
    keeper->renewal = NULL;
    note_failure(keeper, job->error.message);
    if (job->edition) {
        take_edition(keeper, job);
        shared_unref(keeper->base);
        keeper->base = shared_ref(job->served);
        keeper->needs_whole = keeper->file_is_lost = false;
        keeper->retry_ms = 0;
        keeper->pause_ms = PAUSE_FACTOR * job->milliseconds;
        if (keeper->pause_ms < LEAST_PAUSE_MS)
            keeper->pause_ms = LEAST_PAUSE_MS;
        keeper->sealed_change_count = 0;
        if (keeper->change_count == job->change_count)
            renew(keeper);
        else
            await_pause(keeper);
    } else {
        back_off(keeper);
    }
    job_end(job);
}

static void renew(struct keeper *keeper)
{
    if (keeper->renewal || keeper->is_stopping)
        return;
    uv_timer_stop(&keeper->timer);
    keeper->behind_since_ms = 0;
    struct keeper_job *job = keeper->renewal = job_new(keeper);
    if (!job->file) {
        job->file = keeper->offered;
        keeper->offered = NULL;
    }
    bool writes = job->writes = file_is_behind(keeper);
    uv_queue_work(keeper->timer.loop, &job->work, writes ? write_file : make_seal,
                  writes ? on_written : on_sealed);
}

static void make_delta(uv_work_t *work)
{
    struct keeper_job *job = work->data;
    struct snapshot_content content = { .base_id = &job->file->facts.id };
    struct buffer bytes = { 0 };
    if (registry_describe_since(job->base, job->served, job->max_bytes, &content) &&
        snapshot_write(&content, snapshot_sink_into(&bytes), &(struct snapshot_facts){ 0 },
                       &job->error) &&
        bytes.length <= job->max_bytes)
        job->edition = edition_new(shared_ref(job->file), blob_new(buffer_text(&bytes)),
                                   job->served->generation);
    snapshot_content_clear(&content);
    buffer_clear(&bytes);
}

static void on_delta(uv_work_t *work, int status)
{
    (void)status;
    struct keeper_job *job = work->data;
    struct keeper *keeper = job->keeper;
    keeper->delta = NULL;
    if (job->file == file_of(keeper) && job->edition)
        take_edition(keeper, job);
    else if (job->file == file_of(keeper))
        keeper->needs_whole = true;
    job_end(job);
}

static void begin_delta(struct keeper *keeper)
{
    size_t room = keeper->generation.config->limits.client_queue_bytes / 2;
    struct keeper_job *job = keeper->delta = job_new(keeper);
    job->max_bytes = room < MAX_DELTA_BYTES ? room : MAX_DELTA_BYTES;
    uv_queue_work(keeper->timer.loop, &job->work, make_delta, on_delta);
}

const struct edition *keeper_ask(struct keeper *keeper, struct edition_wish wish,
                                 struct error *error)
{
    const struct edition *edition = keeper->edition;
    bool has_file = edition && !keeper->file_is_lost;
    if (has_file && edition->generation >= wish.least_generation &&
        !(wish.is_whole && edition->delta))
        return edition;
    if (has_file && !wish.is_whole && !keeper->needs_whole) {
        if (!keeper->delta)
            begin_delta(keeper);
    } else if (keeper->error && uv_now(keeper->timer.loop) - keeper->failed_ms < LEAST_PAUSE_MS) {
        error_set(error, "%s", keeper->error);
    } else {
        renew(keeper);
    }
    return NULL;
}

const struct snapshot_file *keeper_lend_file(struct keeper *keeper)
{
    if (keeper->behind_since_ms)
        await_pause(keeper);
    return file_of(keeper);
}

struct keeper *keeper_new(uv_loop_t *loop, const struct keeper_options *options)
{
    struct keeper *keeper = xcalloc(1, sizeof *keeper);
    keeper->options = *options;
    keeper->pause_ms = LEAST_PAUSE_MS;
    uv_timer_init(loop, &keeper->timer);
    keeper->timer.data = keeper;
    return keeper;
}

void keeper_offer(struct keeper *keeper, const struct snapshot_file *file)
{
    keeper->offered = shared_ref(file);
}

/* The load holds references to what is replaced, so nothing is freed here. */
void keeper_follow(struct keeper *keeper, const struct commit *commit)
{
    const struct registry *served =
        commit->hold ? commit->hold->served : commit->generation->registry;
    bool is_first = !keeper->served;
    bool has_news = is_first || served->generation != keeper->served->generation ||
                    commit->generation->config != keeper->generation.config ||
                    keeper->has_hold != (commit->hold != NULL) || edits_have_news(commit->edits);
    generation_clear(&keeper->generation);
    shared_unref(keeper->served);
    keeper->generation = generation_share(commit->generation);
    keeper->served = shared_ref(served);
    keeper->has_hold = commit->hold != NULL;
    keeper->has_had_transients |= generation_has_transients(commit->generation);
    if (!has_news)
        return;
    keeper->change_count++;
    if (keeper->renewal)
        atomic_store(&keeper->renewal->is_outdated, true);
    if (is_first)
        renew(keeper);
    else
        await_pause(keeper);
    keeper->options.on_progress(keeper->options.context);
}

struct keeper_status keeper_status(const struct keeper *keeper)
{
    return (struct keeper_status){ .is_busy = keeper->file_is_lost ||
                                              keeper->sealed_change_count != keeper->change_count,
                                   .error = keeper->error,
                                   .unsealed = keeper->unsealed };
}

void keeper_stop(struct keeper *keeper)
{
    keeper->is_stopping = true;
    uv_close((uv_handle_t *)&keeper->timer, NULL);
}

static void catch_up(struct keeper *keeper)
{
    struct keeper_job *job = job_new(keeper);
    keeper_check_file(keeper);
    if (file_is_behind(keeper))
        write_file(&job->work);
    if (job->error.message)
        log_line("warning: %s", job->error.message);
    else
        make_seal(&job->work);
    job->milliseconds = 0;
    job_clear(&job->work);
    free(job);
}

void keeper_finish(struct keeper *keeper)
{
    if (!keeper)
        return;
    keeper->options.inputs.recorder = NULL;
    if (keeper->served)
        catch_up(keeper);
    generation_clear(&keeper->generation);
    shared_unref(keeper->served);
    shared_unref(keeper->offered);
    shared_unref(keeper->edition);
    shared_unref(keeper->base);
    free(keeper->error);
    free(keeper);
}
