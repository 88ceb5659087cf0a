#include "packs/disk/watcher.h"

#include "codecs/base/fold.h"
#include "packs/disk/files.h"
#include "packs/disk/folder_events.h"
#include "packs/disk/hints.h"
#include "packs/disk/names.h"

enum {
    MAX_LINKS = 40,
    MAX_CATCH_UP_READS = 8,
    /* Beyond this many hints, looking at everything is no slower. */
    MAX_HINTS = 200000,
};

/* One reason to watch a folder. The mods folder, which is also a pack's parent, has several. */
struct interest {
    struct item item; /* `outer`, a NUL and `inner`. */
    const char *outer;
    const char *inner;
    bool is_content; /* Then they are a pack and a folder. Otherwise a folder and a name, or "". */
    bool is_renewed;
    struct watch *watch;
};

struct watch {
    struct item item; /* By number. */
    int number;
    LIST(struct interest *) interests;
};

struct watcher {
    struct watcher_options options;
    void *events;

    uv_mutex_t lock; /* For the rest. */
    struct table hints;
    size_t hint_count;
    bool lost_events;
    bool has_news; /* That on_event has not told of. */
    bool follows_saves;
    struct saves saves;
    struct table watches;
    struct table content;
    struct table followed;
    bool has_left_content; /* Since that was last asked. */
    char *weakness;
};

static struct text name_of_number(const int *number)
{
    return (struct text){ (const char *)number, sizeof *number };
}

static void watch_clear(void *object)
{
    list_clear(&((struct watch *)object)->interests);
}

static void detach(struct watcher *watcher, struct interest *interest)
{
    struct watch *watch = interest->watch;
    interest->watch = NULL;
    if (!watch)
        return;
    watcher->has_left_content = watcher->has_left_content || interest->is_content;
    size_t kept = 0;
    list_each (other, &watch->interests)
        if (*other != interest)
            watch->interests.items[kept++] = *other;
    watch->interests.count = kept;
    if (kept)
        return;
    watcher->options.source->remove(watcher->events, watch->number);
    table_remove(&watcher->watches, &watch->item);
}

static void attach(struct watcher *watcher, struct interest *interest, int number)
{
    struct watch *watch = table_find(&watcher->watches, name_of_number(&number));
    if (watch && watch == interest->watch)
        return;
    detach(watcher, interest);
    if (!watch) {
        watch = item_new(sizeof *watch, name_of_number(&number), watch_clear);
        watch->number = number;
        table_adopt(&watcher->watches, watch);
    }
    list_add(&watch->interests, interest);
    interest->watch = watch;
}

static struct interest *reach_interest(struct table *interests, const char *outer,
                                       struct text inner)
{
    struct buffer name = { 0 };
    buffer_add(&name, (struct text){ outer, strlen(outer) + 1 });
    buffer_add(&name, inner);
    struct interest *interest = table_find(interests, buffer_text(&name));
    if (!interest) {
        interest = table_adopt(interests, item_new(sizeof *interest, buffer_text(&name), NULL));
        interest->outer = interest->item.name.data;
        interest->inner = interest->outer + strlen(outer) + 1;
    }
    buffer_clear(&name);
    return interest;
}

static void start_watch(struct watcher *watcher, struct interest *interest,
                        struct watch_request request)
{
    char *weakness = NULL;
    int number = watcher->options.source->add(watcher->events, request, &weakness);
    /* A folder that cannot be watched for a fault of its own cannot be scanned either. */
    if (number < 0)
        detach(watcher, interest);
    else
        attach(watcher, interest, number);
    if (watcher->weakness)
        free(weakness);
    else
        watcher->weakness = weakness;
}

static void check_mount(struct watcher *watcher, const char *path)
{
    if (!watcher->weakness)
        watcher->weakness = folder_events_weakness(path);
}

void watcher_enter_folder(struct watcher *watcher, const char *pack, struct text folder)
{
    if (!watcher || (watcher->options.watches_trees && folder.length))
        return;
    char *path = xformat("%s/%.*s", pack, (int)folder.length, folder.data);
    uv_mutex_lock(&watcher->lock);
    struct interest *interest = reach_interest(&watcher->content, pack, folder);
    interest->is_content = true;
    start_watch(watcher, interest,
                (struct watch_request){ .path = path,
                                        .refuses_link = folder.length > 0,
                                        .is_tree = watcher->options.watches_trees });
    if (!folder.length)
        check_mount(watcher, path);
    uv_mutex_unlock(&watcher->lock);
    free(path);
}

void watcher_leave_folder(struct watcher *watcher, const char *pack, struct text folder)
{
    if (!watcher)
        return;
    uv_mutex_lock(&watcher->lock);
    struct interest *interest = reach_interest(&watcher->content, pack, folder);
    detach(watcher, interest);
    table_remove(&watcher->content, &interest->item);
    uv_mutex_unlock(&watcher->lock);
}

static void follow(struct watcher *watcher, const char *folder, struct text name, bool only_names)
{
    uv_mutex_lock(&watcher->lock);
    struct interest *interest = reach_interest(&watcher->followed, folder, name);
    interest->is_renewed = true;
    start_watch(watcher, interest,
                (struct watch_request){ .path = folder, .only_names = only_names });
    if (!name.length)
        check_mount(watcher, folder);
    uv_mutex_unlock(&watcher->lock);
}

void watcher_follow_name(struct watcher *watcher, const char *folder, const char *name)
{
    if (watcher)
        follow(watcher, folder, text_of(name), false);
}

static void follow_steps(struct watcher *watcher, const char *start, struct text path, int *links)
{
    struct buffer folder = { 0 };
    size_t root = path_root_length(path);
    buffer_add(&folder, root ? (struct text){ path.data, root } : text_of(start));
    path = text_from(path, root);
    while (path.data) {
        struct text name = text_cut(&path, '/');
        if (!name.length || text_equal(name, TEXT(".")))
            continue;
        char *outer = text_copy(buffer_text(&folder));
        buffer_format(&folder, "%.*s/", (int)name.length, name.data);
        char *step = text_copy((struct text){ folder.data, folder.length - 1 });
        enum path_kind kind = path_kind(step, LINKS_NOT_FOLLOWED);
        /* Writes matter only to an archive. Beside a folder they would be some busy log's. */
        follow(watcher, outer, name, kind == PATH_FOLDER);
        /* Asked anew, since it may have become a link before the watch began. */
        char *target = link_target(step);
        if (target && ++*links <= MAX_LINKS)
            follow_steps(watcher, outer, text_of(target), links);
        free(target);
        free(step);
        free(outer);
    }
    buffer_clear(&folder);
}

void watcher_follow_path(struct watcher *watcher, const char *path)
{
    if (watcher)
        follow_steps(watcher, "./", text_of(path), &(int){ 0 });
}

void watcher_drop_unfollowed(struct watcher *watcher)
{
    if (!watcher)
        return;
    uv_mutex_lock(&watcher->lock);
    struct table all = table_share(&watcher->followed);
    table_each (struct interest, interest, &all) {
        if (!interest->is_renewed) {
            detach(watcher, interest);
            table_remove(&watcher->followed, &interest->item);
        }
        interest->is_renewed = false;
    }
    table_clear(&all);
    uv_mutex_unlock(&watcher->lock);
}

static uint64_t now_ms(void)
{
    return uv_hrtime() / 1000000;
}

static void note_loss(struct watcher *watcher)
{
    watcher->lost_events = watcher->has_news = true;
    saves_note_loss(&watcher->saves);
}

static bool note_save(struct watcher *watcher, struct saved_path path, enum folder_change change)
{
    return !watcher->follows_saves || saves_note(&watcher->saves, path, change, now_ms());
}

/* rsync begins its next file so. That is no reason for a scan, but one to wait for more. */
static bool note_litter(struct watcher *watcher, enum folder_change change)
{
    if (change != FILE_CREATED || !saves_are_one(&watcher->saves))
        return false;
    saves_note_draft(&watcher->saves);
    return true;
}

/* A tree's watch also reports from folders that no scan enters. `folder` ends in a slash. */
static bool may_hold_content(struct text folder)
{
    if (!name_is_content_root(text_cut(&folder, '/')))
        return false;
    while (folder.length)
        if (name_is_litter(text_cut(&folder, '/')))
            return false;
    return true;
}

/* Returns whether the event bears on when to scan. */
static bool note_event(struct watcher *watcher, const struct interest *interest,
                       const struct folder_event *event)
{
    struct text name = event->name;
    if (!interest->is_content)
        return (!name.length || (*interest->inner ? fold_equal(name, text_of(interest->inner))
                                                  : !name_is_litter(name))) &&
               note_save(watcher, (struct saved_path){ .outer = interest->outer, .inner = name },
                         event->change);
    struct text folder = text_folder(name);
    bool may_count = folder.length ? may_hold_content(folder)
                                   : *interest->inner || name_is_content_root(name) ||
                                         name_is_patch_setting(name);
    if (name.length && (!may_count || name_is_litter(text_last_step(name))))
        return may_count && note_litter(watcher, event->change);
    if (watcher->hint_count >= MAX_HINTS) {
        note_loss(watcher);
        return true;
    }
    char *path = xformat("%s%s%.*s", interest->inner, *interest->inner && name.length ? "/" : "",
                         (int)name.length, name.data);
    bool is_news = note_save(
        watcher,
        (struct saved_path){ .outer = interest->outer, .inner = text_of(path), .is_content = true },
        event->change);
    if (is_news)
        watcher->hint_count += hints_add(&watcher->hints, text_of(interest->outer), text_of(path));
    free(path);
    return is_news;
}

static void take_event(void *context, const struct folder_event *event)
{
    struct watcher *watcher = context;
    if (event->is_loss) {
        note_loss(watcher);
        return;
    }
    struct watch *watch = table_find(&watcher->watches, name_of_number(&event->watch));
    if (!watch)
        return;
    list_each (interest, &watch->interests)
        if (note_event(watcher, *interest, event))
            watcher->has_news = true;
    if (event->ends_watch) {
        list_each (interest, &watch->interests)
            (*interest)->watch = NULL;
        table_remove(&watcher->watches, &watch->item);
    }
}

/* On the loop. */
static void unlock_and_tell(struct watcher *watcher)
{
    bool has_news = watcher->has_news;
    watcher->has_news = false;
    uv_mutex_unlock(&watcher->lock);
    if (has_news)
        watcher->options.on_event(watcher->options.context);
}

/* Returns false if there was nothing to read. */
static bool read_events(struct watcher *watcher)
{
    uv_mutex_lock(&watcher->lock);
    bool has_read = watcher->options.source->read(watcher->events, take_event, watcher);
    unlock_and_tell(watcher);
    return has_read;
}

void watcher_catch_up(struct watcher *watcher)
{
    for (int reads = 0; reads < MAX_CATCH_UP_READS && read_events(watcher);)
        reads++;
}

size_t watcher_hint_count(struct watcher *watcher)
{
    uv_mutex_lock(&watcher->lock);
    size_t count = watcher->hint_count;
    uv_mutex_unlock(&watcher->lock);
    return count;
}

void watcher_follow_saves(struct watcher *watcher, bool follows)
{
    if (follows == watcher->follows_saves)
        return;
    uv_mutex_lock(&watcher->lock);
    watcher->follows_saves = follows;
    watcher->has_news |= saves_expire(&watcher->saves, &watcher->hints, UINT64_MAX);
    saves_note_loss(&watcher->saves);
    unlock_and_tell(watcher);
}

bool watcher_has_one_save(struct watcher *watcher)
{
    uv_mutex_lock(&watcher->lock);
    bool is_one = saves_are_one(&watcher->saves);
    uv_mutex_unlock(&watcher->lock);
    return is_one;
}

bool watcher_has_unfinished(struct watcher *watcher)
{
    uv_mutex_lock(&watcher->lock);
    bool has_any = watcher->saves.unfinished.count > 0;
    uv_mutex_unlock(&watcher->lock);
    return has_any;
}

enum save_progress watcher_review_saves(struct watcher *watcher)
{
    uv_mutex_lock(&watcher->lock);
    enum save_progress progress = saves_review(&watcher->saves);
    uv_mutex_unlock(&watcher->lock);
    return progress;
}

void watcher_stop_waiting(struct watcher *watcher)
{
    uv_mutex_lock(&watcher->lock);
    saves_stop_waiting(&watcher->saves);
    uv_mutex_unlock(&watcher->lock);
}

void watcher_expire_saves(struct watcher *watcher)
{
    watcher_catch_up(watcher);
    uv_mutex_lock(&watcher->lock);
    watcher->has_news |= saves_expire(&watcher->saves, &watcher->hints, now_ms());
    unlock_and_tell(watcher);
}

void watcher_begin_scan(struct watcher *watcher, struct table *hints, struct scan_caution caution)
{
    uv_mutex_lock(&watcher->lock);
    saves_begin_scan(&watcher->saves, hints, &watcher->hints, caution);
    watcher->has_news |= watcher->saves.has_other_news;
    unlock_and_tell(watcher);
}

void watcher_end_scan(struct watcher *watcher)
{
    uv_mutex_lock(&watcher->lock);
    saves_end_scan(&watcher->saves);
    uv_mutex_unlock(&watcher->lock);
}

/* The loop hears of these events when it next catches up, as it does after each scan. */
bool watcher_is_scan_spoilt(struct watcher *watcher)
{
    if (!watcher)
        return false;
    /* Without the lock, since these change only between scans. */
    list_each (path, &watcher->saves.fresh_paths)
        folder_events_await_file(*path);
    bool is_spoilt = false;
    bool has_read = watcher->saves.can_be_spoilt;
    for (int reads = 0; has_read && !is_spoilt && reads < MAX_CATCH_UP_READS; reads++) {
        uv_mutex_lock(&watcher->lock);
        has_read = watcher->options.source->read(watcher->events, take_event, watcher);
        is_spoilt = saves_spoil_scan(&watcher->saves);
        uv_mutex_unlock(&watcher->lock);
    }
    return is_spoilt;
}

/* One read a turn, so that a flood of events cannot hold up lookups. */
static void on_ready(void *watcher)
{
    read_events(watcher);
}

struct watcher *watcher_new(uv_loop_t *loop, const struct watcher_options *options,
                            struct error *error)
{
    struct watcher *watcher = xcalloc(1, sizeof *watcher);
    watcher->options = *options;
    if (!options->source)
        watcher->options.source = folder_events_best_source();
    watcher->options.watches_trees = options->watches_trees || folder_events_watch_trees();
    watcher->events = watcher->options.source->open(loop, on_ready, watcher, error);
    if (!watcher->events) {
        free(watcher);
        return NULL;
    }
    uv_mutex_init(&watcher->lock);
    return watcher;
}

static void watcher_free(void *context)
{
    struct watcher *watcher = context;
    table_clear(&watcher->hints);
    saves_clear(&watcher->saves);
    table_clear(&watcher->watches);
    table_clear(&watcher->content);
    table_clear(&watcher->followed);
    uv_mutex_destroy(&watcher->lock);
    free(watcher->weakness);
    free(watcher);
}

void watcher_close(struct watcher *watcher)
{
    if (watcher)
        watcher->options.source->close(watcher->events, watcher_free);
}

const char *watcher_source_name(const struct watcher *watcher)
{
    return watcher->options.source->name;
}

bool watcher_take(struct watcher *watcher, struct table *hints)
{
    uv_mutex_lock(&watcher->lock);
    bool is_complete = !watcher->lost_events;
    *hints = watcher->hints;
    watcher->hints = (struct table){ 0 };
    watcher->hint_count = 0;
    watcher->lost_events = false;
    uv_mutex_unlock(&watcher->lock);
    return is_complete;
}

bool watcher_has_left_folders(struct watcher *watcher)
{
    uv_mutex_lock(&watcher->lock);
    bool has_left = watcher->has_left_content;
    watcher->has_left_content = false;
    uv_mutex_unlock(&watcher->lock);
    return has_left;
}

char *watcher_weakness(struct watcher *watcher)
{
    uv_mutex_lock(&watcher->lock);
    char *weakness = xstrdup(watcher->weakness);
    uv_mutex_unlock(&watcher->lock);
    return weakness;
}
