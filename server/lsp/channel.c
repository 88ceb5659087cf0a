#include "server/lsp/channel.h"

#include "codecs/json/write.h"
#include "server/os/log.h"
#include "server/os/streams.h"

enum {
    READ_BYTES = 64 << 10,
    /* Reading pauses above this. Each message counts a little more than its bytes. */
    MAX_QUEUED_BYTES = LSP_MAX_MESSAGE_BYTES,
    MESSAGE_OVERHEAD = 1024,
    BACKLOG_BYTES = 16 << 20,
    MAX_UNREAD_BYTES = 256 << 20,
    LAST_WRITE_MS = 2000,
};

typedef LIST(struct lsp_message *) message_list;

struct channel {
    struct streams *streams;
    uv_async_t news;
    void (*on_news)(void *context);
    void *context;
    uv_thread_t reader;
    uv_thread_t writer;
    atomic_bool is_lost;

    uv_mutex_t lock; /* For all below. */
    uv_cond_t changed;
    message_list queue;
    size_t taken_count;
    size_t queued_bytes;
    struct table unanswered;
    bool input_has_ended;
    struct buffer output;
    size_t unread_bytes; /* Those, and what the writer has taken of them. */
    bool is_closing;
};

static void lose(struct channel *channel)
{
    atomic_store(&channel->is_lost, true);
    uv_cond_broadcast(&channel->changed);
    uv_async_send(&channel->news);
}

/* With the lock. `head` has the members before the last, whose value is `json`. */
static void send_locked(struct channel *channel, struct buffer *head, struct text json)
{
    if (channel->unread_bytes > MAX_UNREAD_BYTES && !atomic_load(&channel->is_lost)) {
        log_line("error: the editor has left more than 256 MiB unread, so the server ends");
        lose(channel);
    }
    if (!atomic_load(&channel->is_lost)) {
        struct buffer *out = &channel->output;
        struct text start = TEXT("{\"jsonrpc\":\"2.0\",");
        size_t before = out->length;
        buffer_format(out, "Content-Length: %zu\r\n\r\n%s%s",
                      start.length + head->length + json.length + 1, start.data,
                      buffer_string(head));
        buffer_add(out, json);
        buffer_add_char(out, '}');
        channel->unread_bytes += out->length - before;
        uv_cond_broadcast(&channel->changed);
    }
    buffer_clear(head);
}

static void respond(struct channel *channel, const struct lsp_message *request, const char *name,
                    struct text json)
{
    uv_mutex_lock(&channel->lock);
    if (!atomic_load(&request->is_cancelled)) {
        struct buffer head = { 0 };
        buffer_format(&head, "\"id\":%s,\"%s\":",
                      request->item.name.length ? request->item.name.data : "null", name);
        send_locked(channel, &head, json);
    }
    if (table_find_like(&channel->unanswered, &request->item) == request)
        table_remove(&channel->unanswered, &request->item);
    uv_mutex_unlock(&channel->lock);
}

static void write_error(struct buffer *out, enum lsp_error code, const char *complaint)
{
    buffer_add_char(out, '{');
    json_put_integer(out, "code", code);
    json_put_string(out, "message", complaint);
    buffer_add_char(out, '}');
}

void channel_answer(struct channel *channel, const struct lsp_message *request, struct text result)
{
    respond(channel, request, "result", result.length ? result : TEXT("null"));
}

void channel_refuse(struct channel *channel, const struct lsp_message *request, enum lsp_error code,
                    const char *complaint)
{
    struct buffer error = { 0 };
    write_error(&error, code, complaint);
    respond(channel, request, "error", buffer_text(&error));
    buffer_clear(&error);
}

void channel_notify(struct channel *channel, const char *method, struct text params)
{
    struct buffer head = { 0 };
    buffer_format(&head, "\"method\":\"%s\",\"params\":", method);
    uv_mutex_lock(&channel->lock);
    send_locked(channel, &head, params);
    uv_mutex_unlock(&channel->lock);
}

static void send_words(struct channel *channel, const char *method, enum lsp_gravity gravity,
                       const char *message)
{
    struct buffer params = { 0 };
    buffer_add_char(&params, '{');
    json_put_integer(&params, "type", gravity);
    json_put_string(&params, "message", message);
    buffer_add_char(&params, '}');
    channel_notify(channel, method, buffer_text(&params));
    buffer_clear(&params);
}

void channel_show(struct channel *channel, enum lsp_gravity gravity, const char *message)
{
    send_words(channel, "window/showMessage", gravity, message);
}

void channel_log(struct channel *channel, enum lsp_gravity gravity, const char *message)
{
    send_words(channel, "window/logMessage", gravity, message);
}

static void cancel_locked(struct channel *channel, const json_t *id)
{
    struct buffer json = { 0 };
    lsp_write_id(&json, id);
    struct lsp_message *request = table_find(&channel->unanswered, buffer_text(&json));
    if (request) {
        struct buffer head = { 0 };
        buffer_format(&head, "\"id\":%s,\"error\":", request->item.name.data);
        json.length = 0;
        write_error(&json, LSP_CANCELLED, "the request was cancelled");
        send_locked(channel, &head, buffer_text(&json));
        atomic_store(&request->is_cancelled, true);
        table_remove(&channel->unanswered, &request->item);
    }
    buffer_clear(&json);
}

static bool has_method(const struct lsp_message *message, const char *method)
{
    return message->method && strcmp(message->method, method) == 0;
}

static void receive(struct channel *channel, struct lsp_message *message)
{
    uv_mutex_lock(&channel->lock);
    if (has_method(message, "$/cancelRequest") && !lsp_is_request(message)) {
        cancel_locked(channel, json_object_get(message->params, "id"));
    } else {
        while (channel->queued_bytes > MAX_QUEUED_BYTES && !channel->is_closing)
            uv_cond_wait(&channel->changed, &channel->lock);
        if (lsp_is_request(message) && !has_method(message, "initialize") &&
            !has_method(message, "shutdown"))
            table_put(&channel->unanswered, message);
        list_add(&channel->queue, shared_ref(message));
        channel->queued_bytes += message->size + MESSAGE_OVERHEAD;
        uv_async_send(&channel->news);
    }
    uv_mutex_unlock(&channel->lock);
    shared_unref(message);
}

static void keep_reading(void *context)
{
    struct channel *channel = context;
    struct lsp_reader reader = { 0 };
    for (size_t count;
         (count = streams_read(channel->streams, buffer_reserve(&reader.bytes, READ_BYTES),
                               READ_BYTES));) {
        reader.bytes.length += count;
        for (struct lsp_message *message; (message = lsp_read_message(&reader));)
            receive(channel, message);
    }
    buffer_clear(&reader.bytes);
    uv_mutex_lock(&channel->lock);
    channel->input_has_ended = true;
    uv_async_send(&channel->news);
    uv_mutex_unlock(&channel->lock);
}

/* With the lock, which it gives up while it waits. */
static void write_output(struct channel *channel)
{
    struct buffer taken = channel->output;
    channel->output = (struct buffer){ 0 };
    for (struct text rest = buffer_text(&taken); rest.length && !atomic_load(&channel->is_lost);) {
        uv_mutex_unlock(&channel->lock);
        size_t count = streams_write(channel->streams, rest);
        uv_mutex_lock(&channel->lock);
        rest = text_from(rest, count);
        if (!count)
            lose(channel);
        if (channel->unread_bytes > BACKLOG_BYTES && channel->unread_bytes - count <= BACKLOG_BYTES)
            uv_async_send(&channel->news);
        channel->unread_bytes -= count;
        uv_cond_broadcast(&channel->changed);
    }
    buffer_clear(&taken);
}

static void keep_writing(void *context)
{
    struct channel *channel = context;
    uv_mutex_lock(&channel->lock);
    while (channel->output.length || !channel->is_closing) {
        if (channel->output.length)
            write_output(channel);
        else
            uv_cond_wait(&channel->changed, &channel->lock);
    }
    uv_mutex_unlock(&channel->lock);
}

static void pass_news(uv_async_t *news)
{
    const struct channel *channel = news->data;
    channel->on_news(channel->context);
}

struct channel *channel_new(uv_loop_t *loop, void (*on_news)(void *context), void *context)
{
    struct channel *channel = xcalloc(1, sizeof *channel);
    channel->on_news = on_news;
    channel->context = context;
    channel->news.data = channel;
    channel->streams = streams_open();
    if (uv_mutex_init(&channel->lock) || uv_cond_init(&channel->changed) ||
        uv_async_init(loop, &channel->news, pass_news) ||
        uv_thread_create(&channel->writer, keep_writing, channel) ||
        uv_thread_create(&channel->reader, keep_reading, channel))
        out_of_memory();
    return channel;
}

static void free_channel(uv_handle_t *news)
{
    free(news->data);
}

void channel_close(struct channel *channel)
{
    uv_mutex_lock(&channel->lock);
    while (channel->unread_bytes && !atomic_load(&channel->is_lost) &&
           uv_cond_timedwait(&channel->changed, &channel->lock,
                             LAST_WRITE_MS * UINT64_C(1000000)) == 0)
        continue;
    channel->is_closing = true;
    uv_cond_broadcast(&channel->changed);
    uv_mutex_unlock(&channel->lock);
    streams_stop(channel->streams);
    uv_thread_join(&channel->reader);
    uv_thread_join(&channel->writer);
    streams_close(channel->streams);
    shared_list_clear(&channel->queue);
    table_clear(&channel->unanswered);
    buffer_clear(&channel->output);
    uv_cond_destroy(&channel->changed);
    uv_mutex_destroy(&channel->lock);
    uv_close((uv_handle_t *)&channel->news, free_channel);
}

struct lsp_message *channel_take(struct channel *channel)
{
    struct lsp_message *message = NULL;
    uv_mutex_lock(&channel->lock);
    if (channel->taken_count < channel->queue.count && !atomic_load(&channel->is_lost)) {
        message = channel->queue.items[channel->taken_count];
        channel->queue.items[channel->taken_count++] = NULL;
        channel->queued_bytes -= message->size + MESSAGE_OVERHEAD;
        uv_cond_broadcast(&channel->changed);
    }
    if (channel->taken_count > channel->queue.count / 2) {
        list_drop_front(&channel->queue, channel->taken_count);
        channel->taken_count = 0;
    }
    uv_mutex_unlock(&channel->lock);
    return message;
}

bool channel_has_ended(struct channel *channel)
{
    uv_mutex_lock(&channel->lock);
    bool has_ended = channel->input_has_ended && channel->taken_count == channel->queue.count;
    uv_mutex_unlock(&channel->lock);
    return has_ended || atomic_load(&channel->is_lost);
}

const atomic_bool *channel_lost_flag(const struct channel *channel)
{
    return &channel->is_lost;
}

bool channel_has_backlog(struct channel *channel)
{
    uv_mutex_lock(&channel->lock);
    bool has_backlog = channel->unread_bytes > BACKLOG_BYTES;
    uv_mutex_unlock(&channel->lock);
    return has_backlog;
}
