#include "packs/disk/watcher.h"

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
    struct folder_events *events;
    /* On the loop only. */
    struct table hints;
    size_t hint_count;
    bool lost_events;
    bool has_news; /* In the batch that is being read. */

    uv_mutex_t lock; /* For the rest. */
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
    folder_events_remove(watcher->events, watch->number);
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
    int number = folder_events_add(watcher->events, request, &weakness);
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
    if (!watcher)
        return;
    char *path = xformat("%s/%.*s", pack, (int)folder.length, folder.data);
    uv_mutex_lock(&watcher->lock);
    struct interest *interest = reach_interest(&watcher->content, pack, folder);
    interest->is_content = true;
    start_watch(watcher, interest,
                (struct watch_request){ .path = path, .refuses_link = folder.length > 0 });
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

/* Returns whether the event is worth a scan. */
static bool note_event(struct watcher *watcher, const struct interest *interest, struct text name)
{
    if (!interest->is_content)
        return !name.length ||
               (*interest->inner ? text_is(name, interest->inner) : !name_is_litter(name));
    bool may_count = *interest->inner || name_is_content_root(name) || name_is_patch_setting(name);
    if (name.length && (!may_count || name_is_litter(name)))
        return false;
    if (watcher->hint_count >= MAX_HINTS) {
        watcher->lost_events = true;
        return true;
    }
    char *path = xformat("%s%s%.*s", interest->inner, *interest->inner && name.length ? "/" : "",
                         (int)name.length, name.data);
    watcher->hint_count += hints_add(&watcher->hints, text_of(interest->outer), text_of(path));
    free(path);
    return true;
}

static void take_event(void *context, const struct folder_event *event)
{
    struct watcher *watcher = context;
    if (event->is_loss) {
        watcher->lost_events = watcher->has_news = true;
        return;
    }
    struct watch *watch = table_find(&watcher->watches, name_of_number(&event->watch));
    if (!watch)
        return;
    list_each (interest, &watch->interests)
        if (note_event(watcher, *interest, event->name))
            watcher->has_news = true;
    if (event->ends_watch) {
        list_each (interest, &watch->interests)
            (*interest)->watch = NULL;
        table_remove(&watcher->watches, &watch->item);
    }
}

/* Returns false if there was nothing to read. */
static bool read_events(struct watcher *watcher)
{
    watcher->has_news = false;
    uv_mutex_lock(&watcher->lock);
    bool has_read = folder_events_read(watcher->events, take_event, watcher);
    uv_mutex_unlock(&watcher->lock);
    if (watcher->has_news)
        watcher->options.on_event(watcher->options.context);
    return has_read;
}

void watcher_catch_up(struct watcher *watcher)
{
    for (int reads = 0; reads < MAX_CATCH_UP_READS && read_events(watcher);)
        reads++;
}

size_t watcher_hint_count(const struct watcher *watcher)
{
    return watcher->hint_count;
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
    watcher->events = folder_events_new(loop, on_ready, watcher, error);
    if (!watcher->events) {
        free(watcher);
        return NULL;
    }
    watcher->options = *options;
    uv_mutex_init(&watcher->lock);
    return watcher;
}

static void watcher_free(void *context)
{
    struct watcher *watcher = context;
    table_clear(&watcher->hints);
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
        folder_events_close(watcher->events, watcher_free);
}

bool watcher_take(struct watcher *watcher, struct table *hints)
{
    bool is_complete = !watcher->lost_events;
    *hints = watcher->hints;
    watcher->hints = (struct table){ 0 };
    watcher->hint_count = 0;
    watcher->lost_events = false;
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
