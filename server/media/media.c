#include "server/media/media.h"

#include "codecs/base/hash.h"
#include "server/media/guids.h"
#include "server/media/holders.h"
#include "server/os/allocator.h"
#include "store/sets.h"

enum {
    /* Replaced contents gather this long, since each trim looks through the whole heap. */
    FREE_AFTER_MS = 100,
    /* Less than a millisecond's work. */
    COLLECTED_IN_ONE_TURN = 256,
};

const struct media_settings *media_settings_of(const struct media *media)
{
    return &media->generation.config->media;
}

uint64_t media_now(const struct media *media)
{
    return uv_now(media->loop);
}

static void report_progress(const struct media *media)
{
    media->callbacks.on_progress(media->callbacks.context);
}

static void trim(uv_work_t *work)
{
    shared_list_clear(&((struct media *)work->data)->being_freed);
    /* The allocator would otherwise keep it. */
    allocator_trim();
}

static void on_trimmed(uv_work_t *work, int status);

static void give_memory_back(struct media *media)
{
    if (!media->library.retired.count || media->is_trimming || media->is_stopping)
        return;
    media->being_freed = media->library.retired;
    media->library.retired = (retired_list){ 0 };
    media->is_trimming = true;
    uv_queue_work(media->loop, &media->trimming, trim, on_trimmed);
}

static void on_trimmed(uv_work_t *work, int status)
{
    (void)status;
    struct media *media = work->data;
    media->is_trimming = false;
    give_memory_back(media);
}

static size_t drop_oldest(struct media *media)
{
    struct media_asset *asset = media->library.oldest_idle;
    if (asset->content)
        media_announce(media, asset, "collected");
    return library_drop(&media->library, asset);
}

static size_t collect_some(struct media *media, uint64_t time_ms, size_t most)
{
    size_t count = 0;
    while (media->library.oldest_idle && media->library.oldest_idle->idle_since <= time_ms) {
        if (count >= most)
            return count;
        count += drop_oldest(media);
    }
    give_memory_back(media);
    return count;
}

size_t media_collect(struct media *media, uint64_t time_ms)
{
    return collect_some(media, time_ms, SIZE_MAX);
}

bool media_make_room(struct media *media, size_t bytes, size_t handles, struct error *error)
{
    const struct media_settings *settings = media_settings_of(media);
    const struct library *library = &media->library;
    for (;; drop_oldest(media)) {
        bool lacks_bytes = bytes && library->bytes + bytes > settings->budget_bytes;
        if (!lacks_bytes &&
            (!handles || library->by_full_name.count + handles <= settings->handles))
            return true;
        if (library->oldest_idle && bytes <= settings->budget_bytes)
            continue;
        return lacks_bytes ? error_set(error,
                                       "limit: its %zu bytes do not fit beside the %zu that are "
                                       "loaded (media.budget_bytes)",
                                       bytes, library->bytes)
                           : error_set(error, "limit: more than %zu handles (media.handles)",
                                       settings->handles);
    }
}

static void watch_idle(struct media *media)
{
    if (media->library.retired.count)
        media_wake_at(media, media_now(media) + FREE_AFTER_MS);
    if (media->library.oldest_idle)
        media_wake_at(media,
                      media->library.oldest_idle->idle_since + media_settings_of(media)->keep_ms);
}

void media_end_use(struct media *media, struct media_asset *asset)
{
    library_end_use(&media->library, asset, media_now(media));
    watch_idle(media);
}

static void on_timer(uv_timer_t *timer)
{
    struct media *media = timer->data;
    size_t keep_ms = media_settings_of(media)->keep_ms;
    media->timer_due_ms = 0;
    leases_expire(media);
    report_progress(media);
    collect_some(media, media_now(media) > keep_ms ? media_now(media) - keep_ms : 0,
                 COLLECTED_IN_ONE_TURN);
    watch_idle(media);
}

void media_wake_at(struct media *media, uint64_t time_ms)
{
    uint64_t now = media_now(media);
    time_ms = time_ms > now ? time_ms : now + 1;
    if (media->is_stopping || (media->timer_due_ms && media->timer_due_ms <= time_ms))
        return;
    media->timer_due_ms = time_ms;
    uv_timer_start(&media->timer, on_timer, time_ms - now, 0);
}

static void on_jobs_done(void *context)
{
    struct media *media = context;
    struct media_job *first = loaders_take_done(&media->loaders);
    for (struct media_job *job = first; job; job = job->next)
        media_finish_job(media, job);
    media_jobs_discard(first, media->loop);
    if (!media->job_count)
        table_clear(&media->late_changes);
    report_progress(media);
}

static void forget_guids(struct media *media)
{
    media->guids_are_current = false;
    media->guid_job = NULL;
}

struct late_change {
    struct item item; /* By path. */
    uint64_t epoch;
};

static void note_late_change(struct media *media, struct text path)
{
    struct late_change *change =
        table_adopt(&media->late_changes, item_new(sizeof *change, path, NULL));
    change->epoch = media->epoch;
}

bool media_job_is_outdated(const struct media *media, const struct media_job *job)
{
    list_each (path, &job->origin->inputs) {
        const struct late_change *change = table_find(&media->late_changes, text_of(*path));
        if (media->epoch_of_all > job->epoch || (change && change->epoch > job->epoch))
            return true;
    }
    return false;
}

static void note_changes(struct media *media, const string_list *paths, struct table *outdated)
{
    list_each (path, paths) {
        struct item name = item_probe(text_of(*path));
        sorted_set_each (struct media_asset, asset, sets_members(&media->library.by_input, &name))
            table_put(outdated, asset);
        if (guids_cover(media->generation.config, name.name))
            forget_guids(media);
        if (media->job_count)
            note_late_change(media, name.name);
    }
}

static void renew(struct media *media, struct media_asset *asset)
{
    if (!asset->uses)
        library_drop(&media->library, asset);
    else if (!asset->job)
        media_start_job(media, asset);
}

void media_expect_file(struct media *media, struct text path, const char *sha256)
{
    struct error unused = { 0 };
    struct media_asset *file = media_find(
        media, &(struct media_request){ .path = path, .importer = TEXT("raw") }, &unused);
    if (file && file->origin && !file->stored && strcmp(file->origin->sha256, sha256) != 0) {
        renew(media, file);
        watch_idle(media);
    }
    error_clear(&unused);
}

static void reload_outdated(struct media *media, const struct edits *edits, bool is_all)
{
    struct table outdated = { 0 };
    media->epoch++;
    note_changes(media, &edits->files_added, &outdated);
    note_changes(media, &edits->files_removed, &outdated);
    note_changes(media, &edits->files_changed, &outdated);
    if (is_all) {
        forget_guids(media);
        media->epoch_of_all = media->epoch;
        table_each (struct media_asset, asset, &media->library.by_full_name)
            if (asset->origin && !asset->stored)
                table_put(&outdated, asset);
    }
    table_each (struct media_asset, asset, &outdated)
        renew(media, asset);
    table_clear(&outdated);
}

void media_follow(struct media *media, const struct generation *generation,
                  const struct edits *edits)
{
    struct generation before = media->generation;
    media->generation = generation_share(generation);
    /* Another order uncovers other files, and another configuration may have other importers. */
    if (media->library.by_full_name.count || media->guids_are_current || media->guid_job)
        reload_outdated(media, edits,
                        !pack_orders_equal(before.registry->packs, generation->registry->packs) ||
                            before.config != generation->config);
    generation_clear(&before);
    report_progress(media);
    watch_idle(media);
}

struct media *media_new(uv_loop_t *loop, struct media_callbacks callbacks)
{
    struct media *media = xcalloc(1, sizeof *media);
    media->loop = loop;
    media->callbacks = callbacks;
    /* The hash has a new secret in each run. */
    media->library.serial = (uint32_t)hash_text(TEXT("handles"), 2);
    loaders_init(&media->loaders, loop, on_jobs_done, media);
    uv_timer_init(loop, &media->timer);
    media->timer.data = media->trimming.data = media;
    return media;
}

void media_stop(struct media *media)
{
    media->is_stopping = true;
    report_progress(media);

    loaders_stop(&media->loaders);
    uv_close((uv_handle_t *)&media->timer, NULL);
}

void media_free(struct media *media)
{
    table_clear(&media->lease_owners);
    table_clear(&media->guids);
    table_clear(&media->late_changes);

    library_clear(&media->library);
    generation_clear(&media->generation);
    free(media);
}
