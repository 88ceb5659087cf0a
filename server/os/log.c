#include "server/os/log.h"

#include "codecs/base/buffer.h"
#include "codecs/json/write.h"
#include "server/os/clock.h"
#include "server/os/process.h"

#include <stdatomic.h>

enum {
    MAX_UNWRITTEN_BYTES = 1 << 20,
    LAST_WRITE_MS = 2000,
};

static struct {
    uv_mutex_t lock;
    uv_cond_t wake;
    uv_thread_t writer;
    struct buffer unwritten;
    size_t dropped;
    bool is_stopping;
    bool has_stopped;
    atomic_bool is_json;
} queue;

static void init_queue(void)
{
    if (uv_mutex_init(&queue.lock) != 0 || uv_cond_init(&queue.wake) != 0)
        out_of_memory();
}

/* Lines may come before the start, and then wait for it. */
static void lock_queue(void)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, init_queue);
    uv_mutex_lock(&queue.lock);
}

/* The first that the message names, as "error: " at its start or after a place. */
static const char *level_of(const char *message)
{
    static const char *const levels[] = { "error", "warning", "note" };
    for (struct text rest = text_of(message); rest.data;) {
        struct text part = text_trim(text_cut(&rest, ':'));
        for (size_t i = 0; rest.data && i < COUNT_OF(levels); i++)
            if (text_is(part, levels[i]))
                return levels[i];
    }
    return "info";
}

static void add_line(struct buffer *out, const char *message)
{
    bool is_json = queue.is_json;
    struct buffer printable = { 0 };
    buffer_add_printable(&printable, text_of(message));
    buffer_add_string(out, is_json ? "{\"time\":\"" : "");
    buffer_format(out, ".%03dZ", clock_add_utc(out, "%Y-%m-%dT%H:%M:%S"));
    if (is_json) {
        buffer_add_char(out, '"');
        json_put_string(out, "level", level_of(message));
        json_put_string(out, "message", buffer_string(&printable));
        buffer_add_string(out, "}\n");
    } else {
        buffer_format(out, " %s\n", buffer_string(&printable));
    }
    buffer_clear(&printable);
}

void log_set_json(bool is_json)
{
    queue.is_json = is_json;
}

static void write_lines(void *unused)
{
    (void)unused;
    lock_queue();
    while (queue.unwritten.length || !queue.is_stopping) {
        if (!queue.unwritten.length) {
            uv_cond_wait(&queue.wake, &queue.lock);
            continue;
        }
        struct buffer lines = queue.unwritten;
        queue.unwritten = (struct buffer){ 0 };
        if (queue.dropped) {
            char *message = xformat("warning: %zu log lines were dropped", queue.dropped);
            add_line(&lines, message);
            free(message);
        }
        queue.dropped = 0;
        uv_mutex_unlock(&queue.lock);
        stderr_write(buffer_text(&lines));
        buffer_clear(&lines);
        lock_queue();
    }
    queue.has_stopped = true;
    uv_cond_broadcast(&queue.wake);
    uv_mutex_unlock(&queue.lock);
}

void log_start(void)
{
    if (uv_thread_create(&queue.writer, write_lines, NULL) != 0)
        out_of_memory();
}

void log_stop(void)
{
    uint64_t deadline_ms = clock_ms() + LAST_WRITE_MS;
    lock_queue();
    queue.is_stopping = true;
    uv_cond_broadcast(&queue.wake);
    while (!queue.has_stopped && condition_wait_until(&queue.wake, &queue.lock, deadline_ms))
        continue;
    bool has_stopped = queue.has_stopped;
    uv_mutex_unlock(&queue.lock);
    if (has_stopped)
        uv_thread_join(&queue.writer);
}

void log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvformat(format, arguments);
    va_end(arguments);
    struct buffer line = { 0 };
    add_line(&line, message);
    free(message);

    lock_queue();
    if (queue.unwritten.length < MAX_UNWRITTEN_BYTES)
        buffer_add(&queue.unwritten, buffer_text(&line));
    else
        queue.dropped++;
    uv_cond_broadcast(&queue.wake);
    uv_mutex_unlock(&queue.lock);
    buffer_clear(&line);
}
