#include "server/media/file_feed.h"

#include "server/os/clock.h"

enum {
    /* Archives stay open between the pages of one listing. */
    REST_AFTER_MS = 2000,
};

/* While it runs, it and the catalog belong to its thread. */
struct file_job {
    void (*run)(struct file_feed *feed); /* NULL while there is none. */
    struct file_view view;
    string_list paths;
    struct page_request *request;
    struct file_changes_found found;
    struct buffer changes;
};

struct file_feed {
    uv_loop_t *loop;
    file_change_callback *on_change;
    void *context;
    uint64_t revision;

    struct file_view view; /* Of the last commit. */
    int64_t committed_ns;
    bool is_awake;
    bool is_heard;
    bool is_stopping;

    /* What waits for a job. */
    bool is_behind;
    string_list paths;
    LIST(struct page_request *) requests;
    size_t due_count; /* The first so many need no later commit, so commits cannot starve them. */
    bool should_rest;

    uv_timer_t idle;
    uv_work_t work;
    struct file_job job;
    struct file_catalog catalog;
    bool has_hashed_all; /* Like the catalog, it is the job's. */
};

static void fill(struct file_feed *feed)
{
    file_catalog_fill(&feed->catalog, &feed->job.view);
}

static void follow(struct file_feed *feed)
{
    file_catalog_follow(&feed->catalog, &feed->job.view, &feed->job.paths, &feed->job.found);
}

static void list_page(struct file_feed *feed)
{
    file_catalog_list(&feed->catalog, &feed->job.request->page, &feed->job.found);
}

static void hash_more(struct file_feed *feed)
{
    feed->has_hashed_all = !file_catalog_hash_more(&feed->catalog);
}

static void rest(struct file_feed *feed)
{
    common_reader_rest(&feed->catalog.hasher.reader);
}

static void work(uv_work_t *request)
{
    struct file_feed *feed = request->data;
    struct file_job *job = &feed->job;
    struct file_changes_found *found = &job->found;
    job->run(feed);
    if (found->added.length || found->changed.length || found->removed.length)
        buffer_format(&job->changes, "{\"added\":[%s],\"changed\":[%s],\"removed\":[%s]}",
                      buffer_string(&found->added), buffer_string(&found->changed),
                      buffer_string(&found->removed));
    buffer_clear(&found->added);
    buffer_clear(&found->changed);
    buffer_clear(&found->removed);
    string_list_clear(&job->paths);
    file_view_clear(&job->view);
}

static void on_worked(uv_work_t *request, int status);

static void start(struct file_feed *feed, struct file_job job)
{
    feed->job = job;
    feed->catalog.is_heard = feed->is_heard;
    feed->should_rest = false;
    uv_timer_stop(&feed->idle);
    uv_queue_work(feed->loop, &feed->work, work, on_worked);
}

static void start_next(struct file_feed *feed)
{
    while (!feed->job.run && !feed->is_stopping) {
        if (feed->is_behind && !feed->due_count) {
            start(feed, (struct file_job){ .run = follow,
                                           .view = file_view_share(&feed->view),
                                           .paths = feed->paths });
            feed->paths = (string_list){ 0 };
            feed->is_behind = false;
            feed->due_count = feed->requests.count;
        } else if (feed->requests.count) {
            struct page_request *request = feed->requests.items[0];
            list_drop_front(&feed->requests, 1);
            feed->due_count -= feed->due_count > 0;
            if (request->is_abandoned(request))
                request->on_done(request);
            else
                start(feed, (struct file_job){ .run = list_page, .request = request });
        } else if (feed->is_heard && !feed->has_hashed_all) {
            start(feed, (struct file_job){ .run = hash_more });
        } else if (feed->should_rest) {
            start(feed, (struct file_job){ .run = rest });
        } else {
            return;
        }
    }
}

static void on_idle(uv_timer_t *timer)
{
    struct file_feed *feed = timer->data;
    feed->should_rest = true;
    start_next(feed);
}

static void on_worked(uv_work_t *request, int status)
{
    (void)status;
    struct file_feed *feed = request->data;
    struct file_job *job = &feed->job;
    if (job->changes.length && !feed->is_stopping) {
        feed->revision++;
        feed->on_change(feed->context, buffer_text(&job->changes));
    }
    buffer_clear(&job->changes);
    if (job->request) {
        if (feed->is_stopping)
            file_page_clear(&job->request->page);
        job->request->on_done(job->request);
    }
    if (job->run != rest && !feed->is_stopping)
        uv_timer_start(&feed->idle, on_idle, REST_AFTER_MS, 0);
    job->run = NULL;
    start_next(feed);
}

static void wake(struct file_feed *feed)
{
    if (feed->is_awake || feed->is_stopping)
        return;
    feed->is_awake = true;
    feed->catalog.filled_ns = feed->committed_ns;
    start(feed, (struct file_job){ .run = fill, .view = file_view_share(&feed->view) });
}

void file_feed_follow(struct file_feed *feed, const struct inventory *inventory,
                      const struct edits *edits, size_t max_bytes)
{
    struct file_view former = feed->view;
    feed->view = file_view_share(&(struct file_view){
        .common = { .inventory = inventory, .packs = edits->packs }, .max_bytes = max_bytes });
    file_view_clear(&former);
    feed->committed_ns = clock_file_ns();
    if (!feed->is_awake)
        return;
    string_list_append(&feed->paths, &edits->files_added);
    string_list_append(&feed->paths, &edits->files_changed);
    string_list_append(&feed->paths, &edits->files_removed);
    feed->is_behind = true;
    start_next(feed);
}

void file_feed_listen(struct file_feed *feed)
{
    feed->is_heard = true;
    wake(feed);
    start_next(feed);
}

void file_feed_request(struct file_feed *feed, struct page_request *request)
{
    if (feed->is_stopping) {
        request->on_done(request);
        return;
    }
    list_add(&feed->requests, request);
    wake(feed);
    start_next(feed);
}

uint64_t file_feed_revision(const struct file_feed *feed)
{
    return feed->revision;
}

struct file_feed *file_feed_new(uv_loop_t *loop, file_change_callback *on_change, void *context)
{
    struct file_feed *feed = xcalloc(1, sizeof *feed);
    feed->loop = loop;
    feed->on_change = on_change;
    feed->context = context;
    file_catalog_init(&feed->catalog);
    uv_timer_init(loop, &feed->idle);
    feed->idle.data = feed->work.data = feed;
    return feed;
}

void file_feed_stop(struct file_feed *feed)
{
    feed->is_stopping = true;
    atomic_store(&feed->catalog.hasher.is_cancelled, true);
    list_each (request, &feed->requests)
        (*request)->on_done(*request);
    list_clear(&feed->requests);
    uv_close((uv_handle_t *)&feed->idle, NULL);
}

void file_feed_free(struct file_feed *feed)
{
    file_catalog_clear(&feed->catalog);
    file_view_clear(&feed->view);
    string_list_clear(&feed->paths);
    free(feed);
}
