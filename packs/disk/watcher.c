#include "packs/disk/watcher.h"

#include "packs/disk/files.h"
#include "packs/disk/hints.h"
#include "packs/zone.h"

#include <errno.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#define ENTRY_EVENTS (IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_ATTRIB)
#define SELF_EVENTS (IN_DELETE_SELF | IN_MOVE_SELF)
#define ALL_EVENTS (ENTRY_EVENTS | SELF_EVENTS | IN_MODIFY | IN_CLOSE_WRITE)

enum {
    MAX_LINKS = 40,
    MAX_CATCH_UP_READS = 8,
    /* Beyond this many hints, looking at everything is no slower. */
    MAX_HINTS = 200000,
};

/* One reason to watch a folder. A folder can have several, as the mods folder and a pack's parent.
 */
struct interest {
    struct item item; /* `outer`, a NUL and `inner`. */
    const char *outer;
    const char *inner;
    bool is_content; /* Then they are a pack and a folder. Otherwise a folder and a name, or "". */
    bool is_renewed;
    struct watch *watch;
};

struct watch {
    struct item item; /* By descriptor. */
    int descriptor;
    LIST(struct interest *) interests;
};

struct watcher {
    struct watcher_options options;
    uv_poll_t poll;
    int inotify;
    /* On the loop only. */
    struct table hints;
    size_t hint_count;
    bool lost_events;

    uv_mutex_t lock; /* For the rest. */
    struct table watches;
    struct table content;
    struct table followed;
    char *weakness;
};

static struct text descriptor_key(const int *descriptor)
{
    return (struct text){ (const char *)descriptor, sizeof *descriptor };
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
    size_t kept = 0;
    list_each (other, &watch->interests)
        if (*other != interest)
            watch->interests.items[kept++] = *other;
    watch->interests.count = kept;
    if (kept)
        return;
    inotify_rm_watch(watcher->inotify, watch->descriptor);
    table_remove(&watcher->watches, &watch->item);
}

static void attach(struct watcher *watcher, struct interest *interest, int descriptor)
{
    struct watch *watch = table_find(&watcher->watches, descriptor_key(&descriptor));
    if (watch && watch == interest->watch)
        return;
    detach(watcher, interest);
    if (!watch) {
        watch = item_new(sizeof *watch, descriptor_key(&descriptor), watch_clear);
        watch->descriptor = descriptor;
        table_adopt(&watcher->watches, watch);
    }
    list_add(&watch->interests, interest);
    interest->watch = watch;
}

static struct interest *reach_interest(struct table *interests, const char *outer,
                                       struct text inner)
{
    struct buffer key = { 0 };
    buffer_add(&key, (struct text){ outer, strlen(outer) + 1 });
    buffer_add(&key, inner);
    struct interest *interest = table_find(interests, buffer_text(&key));
    if (!interest) {
        interest = table_adopt(interests, item_new(sizeof *interest, buffer_text(&key), NULL));
        interest->outer = interest->item.name.data;
        interest->inner = interest->outer + strlen(outer) + 1;
    }
    buffer_clear(&key);
    return interest;
}

static void start_watch(struct watcher *watcher, struct interest *interest, const char *path,
                        uint32_t events)
{
    int descriptor = inotify_add_watch(watcher->inotify, path,
                                       events | IN_ONLYDIR | IN_EXCL_UNLINK | IN_MASK_ADD);
    if (descriptor >= 0) {
        attach(watcher, interest, descriptor);
        return;
    }
    /* Any other failure is the folder's, and the scan meets it too. */
    if ((errno == ENOSPC || errno == ENOMEM) && !watcher->weakness)
        watcher->weakness =
            xformat("cannot watch %s: out of inotify watches; raise the host setting "
                    "fs.inotify.max_user_watches",
                    path);
    detach(watcher, interest);
}

/* These accept a watch, but say nothing of changes made from the other side. */
static void check_mount(struct watcher *watcher, const char *path)
{
    static const uint32_t remote[] = { NFS_SUPER_MAGIC,  SMB_SUPER_MAGIC, SMB2_SUPER_MAGIC,
                                       CIFS_SUPER_MAGIC, V9FS_MAGIC,      FUSE_SUPER_MAGIC,
                                       CEPH_SUPER_MAGIC, 0x786f4256 /* VirtualBox */ };
    struct statfs status;
    if (watcher->weakness || statfs(path, &status) != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(remote) && !watcher->weakness; i++)
        if ((uint32_t)status.f_type == remote[i])
            watcher->weakness = xformat("%s is on a network or shared mount, where inotify misses "
                                        "changes",
                                        path);
}

void watcher_enter_folder(struct watcher *watcher, const char *pack, struct text folder)
{
    if (!watcher)
        return;
    char *path = xformat("%s/%.*s", pack, (int)folder.length, folder.data);
    uv_mutex_lock(&watcher->lock);
    struct interest *interest = reach_interest(&watcher->content, pack, folder);
    interest->is_content = true;
    start_watch(watcher, interest, path, ALL_EVENTS | (folder.length ? IN_DONT_FOLLOW : 0));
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

static void follow(struct watcher *watcher, const char *folder, struct text name, uint32_t events)
{
    uv_mutex_lock(&watcher->lock);
    struct interest *interest = reach_interest(&watcher->followed, folder, name);
    interest->is_renewed = true;
    start_watch(watcher, interest, folder, events);
    if (!name.length)
        check_mount(watcher, folder);
    uv_mutex_unlock(&watcher->lock);
}

void watcher_follow_name(struct watcher *watcher, const char *folder, const char *name)
{
    if (watcher)
        follow(watcher, folder, text_of(name), ALL_EVENTS);
}

static void follow_steps(struct watcher *watcher, const char *start, struct text path, int *links)
{
    struct buffer folder = { 0 };
    buffer_add_string(&folder, text_starts_with(path, TEXT("/")) ? "/" : start);
    while (path.data) {
        struct text name = text_cut(&path, '/');
        if (!name.length || text_equal(name, TEXT(".")))
            continue;
        char *outer = text_copy(buffer_text(&folder));
        buffer_format(&folder, "%.*s/", (int)name.length, name.data);
        char *step = text_copy((struct text){ folder.data, folder.length - 1 });
        struct stat status;
        /* Writes matter only to an archive. Beside a folder they would be some busy log's. */
        bool is_folder = lstat(step, &status) == 0 && S_ISDIR(status.st_mode);
        follow(watcher, outer, name, is_folder ? ENTRY_EVENTS : ALL_EVENTS);
        char target[PATH_MAX];
        ssize_t length = readlink(step, target, sizeof target);
        if (length > 0 && ++*links <= MAX_LINKS)
            follow_steps(watcher, outer, (struct text){ target, (size_t)length }, links);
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
    if (name.length && (*interest->inner ? name_is_litter(name) : !name_is_content_root(name)))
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

static bool handle_event(struct watcher *watcher, const struct inotify_event *event)
{
    if (event->mask & (IN_Q_OVERFLOW | IN_UNMOUNT)) {
        watcher->lost_events = true;
        return true;
    }
    struct watch *watch = table_find(&watcher->watches, descriptor_key(&event->wd));
    if (!watch)
        return false;
    bool matters = false;
    list_each (interest, &watch->interests)
        matters = note_event(watcher, *interest, text_of(event->len ? event->name : "")) || matters;
    if (event->mask & IN_IGNORED) {
        list_each (interest, &watch->interests)
            (*interest)->watch = NULL;
        table_remove(&watcher->watches, &watch->item);
    }
    return matters;
}

/* Returns false if there was nothing to read. */
static bool read_events(struct watcher *watcher)
{
    alignas(struct inotify_event) char bytes[32768];
    ssize_t length = read(watcher->inotify, bytes, sizeof bytes);
    bool matters = false;
    uv_mutex_lock(&watcher->lock);
    for (ssize_t at = 0; at < length;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + at);
        matters = handle_event(watcher, event) || matters;
        at += (ssize_t)(sizeof *event + event->len);
    }
    uv_mutex_unlock(&watcher->lock);
    if (matters)
        watcher->options.on_event(watcher->options.context);
    return length > 0;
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
static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    read_events(poll->data);
}

struct watcher *watcher_new(uv_loop_t *loop, const struct watcher_options *options,
                            struct error *error)
{
    int inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (inotify < 0) {
        error_set(error,
                  "cannot start inotify: %s; raise the host setting "
                  "fs.inotify.max_user_instances",
                  errno_text(errno));
        return NULL;
    }
    struct watcher *watcher = xcalloc(1, sizeof *watcher);
    watcher->options = *options;
    watcher->inotify = inotify;
    uv_mutex_init(&watcher->lock);
    uv_poll_init(loop, &watcher->poll, inotify);
    watcher->poll.data = watcher;
    uv_poll_start(&watcher->poll, UV_READABLE, on_readable);
    return watcher;
}

static void on_closed(uv_handle_t *handle)
{
    struct watcher *watcher = handle->data;
    close(watcher->inotify);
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
        uv_close((uv_handle_t *)&watcher->poll, on_closed);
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

char *watcher_weakness(struct watcher *watcher)
{
    uv_mutex_lock(&watcher->lock);
    char *weakness = xstrdup(watcher->weakness);
    uv_mutex_unlock(&watcher->lock);
    return weakness;
}
