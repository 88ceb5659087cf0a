#include "server/os/log.h"

#include "codecs/base/buffer.h"
#include "codecs/json/write.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_UNWRITTEN_BYTES = 1 << 20
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    pthread_t writer;
    struct buffer unwritten;
    size_t dropped;
    bool is_stopping;
    atomic_bool is_json;
} queue = { .lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER };

static void write_all(struct text text)
{
    while (text.length) {
        ssize_t count = write(STDERR_FILENO, text.data, text.length);
        if (count >= 0)
            text = text_from(text, (size_t)count);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){ STDERR_FILENO, POLLOUT, 0 }, 1, -1);
        else if (errno != EINTR)
            return;
    }
}

static void add_time(struct buffer *line)
{
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &parts);
    line->length += strftime(buffer_reserve(line, 32), 32, "%Y-%m-%dT%H:%M:%S", &parts);
    buffer_format(line, ".%03ldZ", now.tv_nsec / 1000000);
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
    add_time(out);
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

static void *write_lines(void *unused)
{
    pthread_mutex_lock(&queue.lock);
    while (queue.unwritten.length || !queue.is_stopping) {
        if (!queue.unwritten.length) {
            pthread_cond_wait(&queue.wake, &queue.lock);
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
        pthread_mutex_unlock(&queue.lock);
        write_all(buffer_text(&lines));
        buffer_clear(&lines);
        pthread_mutex_lock(&queue.lock);
    }
    pthread_mutex_unlock(&queue.lock);
    return unused;
}

void log_start(void)
{
    if (pthread_create(&queue.writer, NULL, write_lines, NULL) != 0)
        out_of_memory();
}

void log_stop(void)
{
    pthread_mutex_lock(&queue.lock);
    queue.is_stopping = true;
    pthread_cond_signal(&queue.wake);
    pthread_mutex_unlock(&queue.lock);
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 2;
    if (pthread_timedjoin_np(queue.writer, NULL, &deadline) != 0)
        pthread_detach(queue.writer);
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

    pthread_mutex_lock(&queue.lock);
    if (queue.unwritten.length < MAX_UNWRITTEN_BYTES)
        buffer_add(&queue.unwritten, buffer_text(&line));
    else
        queue.dropped++;
    pthread_cond_signal(&queue.wake);
    pthread_mutex_unlock(&queue.lock);
    buffer_clear(&line);
}
