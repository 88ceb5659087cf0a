/* inotify is used directly, because libuv's file events do not tell when a file is closed, and lose
 * an overflow of the queue in silence. */
#include "packs/disk/folder_events.h"

#include "packs/disk/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#define NAME_EVENTS (IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_ATTRIB)
#define ALL_EVENTS (NAME_EVENTS | IN_DELETE_SELF | IN_MOVE_SELF | IN_MODIFY | IN_CLOSE_WRITE)

enum {
    USUAL_QUEUE_LENGTH = 16384
};

struct folder_events {
    int inotify;
    uv_poll_t poll;
    void (*on_ready)(void *context);
    void (*on_closed)(void *context);
    void *context;
};

static void on_readable(uv_poll_t *poll, int status, int ready)
{
    (void)status;
    (void)ready;
    struct folder_events *events = poll->data;
    events->on_ready(events->context);
}

static void *open_events(uv_loop_t *loop, void (*on_ready)(void *context), void *context,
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
    struct folder_events *events = xmalloc(sizeof *events);
    *events =
        (struct folder_events){ .inotify = inotify, .on_ready = on_ready, .context = context };
    uv_poll_init(loop, &events->poll, inotify);
    events->poll.data = events;
    uv_poll_start(&events->poll, UV_READABLE, on_readable);
    return events;
}

static void on_poll_closed(uv_handle_t *handle)
{
    struct folder_events *events = handle->data;
    close(events->inotify);
    events->on_closed(events->context);
    free(events);
}

static void close_events(void *state, void (*on_closed)(void *context))
{
    struct folder_events *events = state;
    events->on_closed = on_closed;
    uv_close((uv_handle_t *)&events->poll, on_poll_closed);
}

char *folder_events_refusal(const char *path, int status)
{
    if (status == UV_EMFILE)
        return xformat("cannot watch %s: out of descriptors or of inotify instances; raise the "
                       "host setting fs.inotify.max_user_instances",
                       path);
    return status != UV_ENOSPC && status != UV_ENOMEM
               ? NULL
               : xformat("cannot watch %s: out of inotify watches; raise the host setting "
                         "fs.inotify.max_user_watches",
                         path);
}

static int add_watch(void *state, struct watch_request request, char **weakness)
{
    const struct folder_events *events = state;
    uint32_t mask = (request.only_names ? NAME_EVENTS : ALL_EVENTS) |
                    (request.refuses_link ? IN_DONT_FOLLOW : 0);
    int watch = inotify_add_watch(events->inotify, request.path,
                                  mask | IN_ONLYDIR | IN_EXCL_UNLINK | IN_MASK_ADD);
    if (watch < 0)
        *weakness = folder_events_refusal(request.path, -errno);
    return watch;
}

static void remove_watch(void *state, int watch)
{
    const struct folder_events *events = state;
    inotify_rm_watch(events->inotify, watch);
}

char *folder_events_weakness(const char *path)
{
    /* These accept a watch, but say nothing of changes made from the other side. */
    static const uint32_t remote[] = { NFS_SUPER_MAGIC,  SMB_SUPER_MAGIC, SMB2_SUPER_MAGIC,
                                       CIFS_SUPER_MAGIC, V9FS_MAGIC,      FUSE_SUPER_MAGIC,
                                       CEPH_SUPER_MAGIC, 0x786f4256 /* VirtualBox */ };
    struct statfs status;
    if (statfs(path, &status) != 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(remote); i++)
        if ((uint32_t)status.f_type == remote[i])
            return xformat("%s is on a network or shared mount, where inotify misses changes",
                           path);
    return NULL;
}

/* A truncation sets the size, waits for the disk, and queues its event, all under the file's lock.
 * Reading does not take that lock, but looking for data does. */
void folder_events_await_file(const char *path)
{
    int file = path_kind(path, LINKS_NOT_FOLLOWED) == PATH_FILE
                   ? open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                   : -1;
    if (file < 0)
        return;
    lseek(file, 0, SEEK_DATA);
    close(file);
}

static enum folder_change change_of(const struct inotify_event *raw)
{
    static const uint32_t masks[] = {
        [FILE_TOUCHED] = IN_ATTRIB,    [FILE_CREATED] = IN_CREATE,
        [FILE_WRITTEN] = IN_MODIFY,    [FILE_CLOSED] = IN_CLOSE_WRITE,
        [FILE_MOVED_IN] = IN_MOVED_TO, [FILE_REMOVED] = IN_DELETE | IN_MOVED_FROM
    };
    /* Backwards, since a truncation can change the mode too, in one event. */
    for (size_t i = COUNT_OF(masks); raw->len && !(raw->mask & IN_ISDIR) && i--;)
        if (raw->mask & masks[i])
            return (enum folder_change)i;
    return FOLDER_CHANGED;
}

static bool read_events(void *state, event_taker *take, void *context)
{
    const struct folder_events *events = state;
    alignas(struct inotify_event) char bytes[32768];
    ssize_t length = read(events->inotify, bytes, sizeof bytes);
    for (ssize_t at = 0; at < length;) {
        const struct inotify_event *raw = (const struct inotify_event *)(bytes + at);
        take(context,
             &(struct folder_event){ .watch = raw->wd,
                                     .name = text_of(raw->len ? raw->name : ""),
                                     .change = change_of(raw),
                                     .ends_watch = raw->mask & IN_IGNORED,
                                     .is_loss = raw->mask & (IN_Q_OVERFLOW | IN_UNMOUNT) });
        at += (ssize_t)(sizeof *raw + raw->len);
    }
    return length > 0;
}

const struct event_source *folder_events_best_source(void)
{
    static const struct event_source inotify_events = { .name = "inotify",
                                                        .open = open_events,
                                                        .close = close_events,
                                                        .add = add_watch,
                                                        .remove = remove_watch,
                                                        .read = read_events };
    return &inotify_events;
}

bool folder_events_watch_trees(void)
{
    return false;
}

/* libuv names those after what follows the last slash. */
char *folder_events_libuv_path(const char *path)
{
    return xformat("%s/", path);
}

/* The queue overflows only when it is full, and libuv reads all of it in one go. Some of that may
 * be for watches that have gone, which it does not pass on. */
size_t folder_events_libuv_burst(void)
{
    struct buffer setting = { 0 };
    int64_t length = USUAL_QUEUE_LENGTH;
    if (file_read_named("/proc/sys/fs/inotify/max_queued_events", 32, &setting) == 0)
        text_to_integer(text_trim(buffer_text(&setting)), &length);
    buffer_clear(&setting);
    return (size_t)length / 4 + 1;
}

char *folder_events_respell(const char *folder, const char *name)
{
    (void)folder;
    (void)name;
    return NULL;
}
