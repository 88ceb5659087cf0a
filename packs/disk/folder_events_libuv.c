/* libuv's file events. A watch can be started only on its loop's thread, and a scan must not wait
 * for the daemon's loop, so they have a loop and a thread of their own.
 *
 * libuv says little more than a name. The thread looks at the file to tell what happened. */
#include "packs/disk/folder_events.h"

#include "codecs/base/table.h"
#include "packs/disk/files.h"

enum {
    /* Beyond these, looking at everything is quicker. */
    MAX_EVENTS_AT_ONCE = 4096,
    MAX_QUEUED = 8192,
    EVENTS_PER_READ = 1024,
};

struct watch_key {
    struct file_identity folder;
    uint64_t is_tree;
};

struct watch {
    uv_fs_event_t handle;
    struct libuv_events *events;
    int number;
    struct watch_key key;
    char *path;
    bool wants_writes;
    int *status; /* Of its start, for the thread that waits for that. */
};

struct queued_event {
    int watch;
    char *name;
    enum folder_change change;
    bool ends_watch;
};

typedef LIST(struct queued_event) event_queue;

struct libuv_events {
    uv_async_t news; /* On the watcher's loop. */
    void (*on_ready)(void *context);
    void (*on_closed)(void *context);
    void *context;

    uv_thread_t thread;
    uv_loop_t loop;
    uv_async_t wake;
    uv_prepare_t turn_start;
    uv_check_t turn_end;
    size_t burst_limit;
    size_t burst;         /* The events of this turn. */
    uint64_t turn_ticket; /* What had been asked when it began. */

    uv_mutex_t lock; /* For the rest. */
    uv_cond_t turn_ended;
    uint64_t asked;
    uint64_t answered;
    bool is_closing;
    int last_number;
    struct table by_number;
    struct table by_key; /* Only those that are sure to be alive. */
    LIST(struct watch *) to_start;
    LIST(struct watch *) to_stop;
    event_queue queue;
    bool has_lost;
    char *weakness;
};

static struct text name_of_key(const struct watch_key *key)
{
    return (struct text){ (const char *)key, sizeof *key };
}

static struct text name_of_number(const int *number)
{
    return (struct text){ (const char *)number, sizeof *number };
}

static void unlist(struct table *table, struct text name, const struct watch *watch)
{
    struct item probe = item_probe(name);
    if (table_get_pointer(table, name) == watch)
        table_remove(table, &probe);
}

/* It is closed at the end of the turn. */
static void retire(struct libuv_events *events, struct watch *watch)
{
    if (!table_get_pointer(&events->by_number, name_of_number(&watch->number)))
        return;
    unlist(&events->by_number, name_of_number(&watch->number), watch);
    unlist(&events->by_key, name_of_key(&watch->key), watch);
    list_add(&events->to_stop, watch);
}

static void queue_clear(event_queue *queue)
{
    list_each (event, queue)
        free(event->name);
    list_clear(queue);
}

static void note_loss(struct libuv_events *events)
{
    queue_clear(&events->queue);
    events->has_lost = true;
}

static void post(struct watch *watch, const char *name, enum folder_change change)
{
    struct libuv_events *events = watch->events;
    uv_mutex_lock(&events->lock);
    if (events->queue.count >= MAX_QUEUED)
        note_loss(events);
    list_add(&events->queue, (struct queued_event){ .watch = watch->number,
                                                    .name = xstrdup(name),
                                                    .change = change,
                                                    .ends_watch = !*name });
    /* A new folder may get its identity once it is gone. The next scan watches what is there. */
    if (!*name)
        retire(events, watch);
    uv_mutex_unlock(&events->lock);
}

static void post_state(struct watch *watch, const char *name, bool is_renamed)
{
    char *path = xformat("%s/%s", watch->path, name);
    struct file_status status;
    path_status(path, LINKS_NOT_FOLLOWED, &status);
    free(path);
    if (status.kind == PATH_MISSING) {
        post(watch, name, FILE_REMOVED);
    } else if (status.kind != PATH_FILE) {
        /* Otherwise it is Windows saying that something inside has changed, which has its event. */
        if (is_renamed)
            post(watch, name, FOLDER_CHANGED);
    } else {
        /* An empty file is most likely about to be written. */
        if (!is_renamed || !status.size)
            post(watch, name, is_renamed ? FILE_CREATED : FILE_WRITTEN);
        if (status.size)
            post(watch, name, FILE_HAS_CONTENT);
    }
}

/* Windows may report STONE_~1.JSO for a file that has gone, and nothing tells which that was. */
static bool may_be_short_name(const char *name)
{
    for (; (name = strchr(name, '~')); name++)
        if (ascii_is_digit(name[1]))
            return true;
    return false;
}

static void on_event(uv_fs_event_t *handle, const char *reported, int kinds, int status)
{
    struct watch *watch = handle->data;
    struct libuv_events *events = watch->events;
    if (++events->burst > events->burst_limit)
        return;
    uv_mutex_lock(&events->lock);
    bool is_wanted = watch->wants_writes || kinds != UV_CHANGE;
    if (status < 0 && !events->weakness)
        events->weakness = folder_events_refusal(watch->path, status);
    if (status == 0 && (!reported || (watch->wants_writes && may_be_short_name(reported))))
        note_loss(events);
    uv_mutex_unlock(&events->lock);
    if (status < 0 || (reported && !*reported)) {
        post(watch, "", FOLDER_CHANGED);
    } else if (reported && is_wanted) {
        char *name = path_resolve(NULL, text_of(reported));
        char *respelled = folder_events_respell(watch->path, name);
        post_state(watch, name, kinds & UV_RENAME);
        if (respelled)
            post_state(watch, respelled, kinds & UV_RENAME);
        free(respelled);
        free(name);
    }
}

static void free_watch(uv_handle_t *handle)
{
    struct watch *watch = handle->data;
    free(watch->path);
    free(watch);
}

static void start(struct libuv_events *events, struct watch *watch)
{
    char *path = folder_events_libuv_path(watch->path);
    uv_fs_event_init(&events->loop, &watch->handle);
    watch->handle.data = watch;
    *watch->status = uv_fs_event_start(&watch->handle, on_event, path,
                                       watch->key.is_tree ? UV_FS_EVENT_RECURSIVE : 0);
    free(path);
    if (*watch->status < 0) {
        list_add(&events->to_stop, watch);
        return;
    }
    table_set_pointer(&events->by_number, name_of_number(&watch->number), watch);
    table_set_pointer(&events->by_key, name_of_key(&watch->key), watch);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, handle->type == UV_FS_EVENT ? free_watch : NULL);
}

static void on_turn_start(uv_prepare_t *handle)
{
    struct libuv_events *events = handle->data;
    uv_mutex_lock(&events->lock);
    events->turn_ticket = events->asked;
    uv_mutex_unlock(&events->lock);
}

static void on_turn_end(uv_check_t *handle)
{
    struct libuv_events *events = handle->data;
    uv_mutex_lock(&events->lock);
    if (events->burst > events->burst_limit) {
        note_loss(events);
        /* The end of any watch may be among what was lost. */
        table_clear(&events->by_key);
    }
    events->burst = 0;
    list_each (watch, &events->to_start)
        start(events, *watch);
    list_each (watch, &events->to_stop)
        close_handle((uv_handle_t *)&(*watch)->handle, NULL);
    events->to_start.count = events->to_stop.count = 0;
    if (events->queue.count || events->has_lost)
        uv_async_send(&events->news);
    events->answered = events->turn_ticket;
    uv_cond_broadcast(&events->turn_ended);
    if (events->is_closing)
        uv_walk(&events->loop, close_handle, NULL);
    else if (events->asked > events->answered)
        uv_async_send(&events->wake);
    uv_mutex_unlock(&events->lock);
}

/* With the lock. Waits for a whole turn, which takes in what the system has reported so far. */
static void await_turn(struct libuv_events *events)
{
    uint64_t ticket = ++events->asked;
    uv_async_send(&events->wake);
    while (events->answered < ticket)
        uv_cond_wait(&events->turn_ended, &events->lock);
}

static void run_loop(void *state)
{
    struct libuv_events *events = state;
    uv_run(&events->loop, UV_RUN_DEFAULT);
}

static void on_news(uv_async_t *news)
{
    struct libuv_events *events = news->data;
    events->on_ready(events->context);
}

static void *open_events(uv_loop_t *loop, void (*on_ready)(void *context), void *context,
                         struct error *error)
{
    struct libuv_events *events = xmalloc(sizeof *events);
    size_t burst_limit = folder_events_libuv_burst();
    *events = (struct libuv_events){
        .on_ready = on_ready,
        .context = context,
        .burst_limit = burst_limit < MAX_EVENTS_AT_ONCE ? burst_limit : MAX_EVENTS_AT_ONCE,
    };
    int status = uv_loop_init(&events->loop);
    if (status < 0) {
        error_set(error, "cannot start libuv's file events: %s", uv_strerror(status));
        free(events);
        return NULL;
    }
    events->news.data = events->turn_start.data = events->turn_end.data = events;
    uv_prepare_init(&events->loop, &events->turn_start);
    uv_prepare_start(&events->turn_start, on_turn_start);
    uv_check_init(&events->loop, &events->turn_end);
    uv_check_start(&events->turn_end, on_turn_end);
    if (uv_mutex_init(&events->lock) || uv_cond_init(&events->turn_ended) ||
        uv_async_init(&events->loop, &events->wake, NULL) ||
        uv_async_init(loop, &events->news, on_news) ||
        uv_thread_create(&events->thread, run_loop, events))
        out_of_memory();
    return events;
}

static void on_news_closed(uv_handle_t *news)
{
    struct libuv_events *events = news->data;
    events->on_closed(events->context);
    free(events);
}

static void close_events(void *state, void (*on_closed)(void *context))
{
    struct libuv_events *events = state;
    uv_mutex_lock(&events->lock);
    events->is_closing = true;
    uv_async_send(&events->wake);
    uv_mutex_unlock(&events->lock);
    uv_thread_join(&events->thread);
    uv_loop_close(&events->loop);
    uv_cond_destroy(&events->turn_ended);
    uv_mutex_destroy(&events->lock);
    table_clear(&events->by_number);
    table_clear(&events->by_key);
    list_clear(&events->to_start);
    list_clear(&events->to_stop);
    queue_clear(&events->queue);
    free(events->weakness);
    events->on_closed = on_closed;
    uv_close((uv_handle_t *)&events->news, on_news_closed);
}

/* With the lock. */
static int add_new(struct libuv_events *events, struct watch_request request, struct watch_key key,
                   char **weakness)
{
    int status = 0;
    int number = events->last_number = events->last_number % INT_MAX + 1;
    struct watch *watch = xmalloc(sizeof *watch);
    *watch = (struct watch){ .events = events,
                             .number = number,
                             .key = key,
                             .path = xstrdup(request.path),
                             .wants_writes = !request.only_names,
                             .status = &status };
    list_add(&events->to_start, watch);
    await_turn(events);
    if (status < 0)
        *weakness = folder_events_refusal(request.path, status);
    return status < 0 ? -1 : number;
}

static int add_watch(void *state, struct watch_request request, char **weakness)
{
    struct libuv_events *events = state;
    struct file_status status;
    path_status(request.path, request.refuses_link ? LINKS_NOT_FOLLOWED : LINKS_FOLLOWED, &status);
    if (status.kind != PATH_FOLDER)
        return -1;
    struct watch_key key = { .folder = status.identity, .is_tree = request.is_tree };
    uv_mutex_lock(&events->lock);
    struct watch *known = table_get_pointer(&events->by_key, name_of_key(&key));
    /* A folder that has moved needs a watch that looks at its files where they are now. */
    if (known && strcmp(known->path, request.path) != 0 &&
        !paths_are_one_file(known->path, request.path))
        known = NULL;
    if (known)
        known->wants_writes = known->wants_writes || !request.only_names;
    int number = known ? known->number : add_new(events, request, key, weakness);
    if (!*weakness)
        *weakness = xstrdup(events->weakness);
    uv_mutex_unlock(&events->lock);
    return number;
}

static void remove_watch(void *state, int number)
{
    struct libuv_events *events = state;
    uv_mutex_lock(&events->lock);
    struct watch *watch = table_get_pointer(&events->by_number, name_of_number(&number));
    if (watch) {
        retire(events, watch);
        uv_async_send(&events->wake);
    }
    uv_mutex_unlock(&events->lock);
}

static bool read_events(void *state, event_taker *take, void *context)
{
    struct libuv_events *events = state;
    event_queue batch = { 0 };
    uv_mutex_lock(&events->lock);
    if (!events->queue.count && !events->has_lost)
        await_turn(events);
    bool has_lost = events->has_lost;
    events->has_lost = false;
    for (size_t i = 0; i < events->queue.count && i < EVENTS_PER_READ; i++)
        list_add(&batch, events->queue.items[i]);
    if (batch.count)
        list_drop_front(&events->queue, batch.count);
    if (events->queue.count)
        uv_async_send(&events->news);
    uv_mutex_unlock(&events->lock);

    if (has_lost)
        take(context, &(struct folder_event){ .is_loss = true });
    list_each (event, &batch)
        take(context, &(struct folder_event){ .watch = event->watch,
                                              .name = text_of(event->name),
                                              .change = event->change,
                                              .ends_watch = event->ends_watch });
    bool has_read = has_lost || batch.count;
    queue_clear(&batch);
    return has_read;
}

const struct event_source libuv_events = { .name = "libuv",
                                           .open = open_events,
                                           .close = close_events,
                                           .add = add_watch,
                                           .remove = remove_watch,
                                           .read = read_events };
