/* libuv's own handles would give each signal its deadly default back as they close. */
#include "server/os/signals.h"

#include "codecs/base/heap.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

/* A byte for each signal that came. It is never closed. */
static uv_file arrivals[2] = { -1, -1 };
static atomic_bool has_loop;

static void on_signal(int number)
{
    if (number != SIGHUP && !atomic_load(&has_loop))
        _exit(0);
    int interrupted = errno;
    while (write(arrivals[1], &(char){ (char)number }, 1) < 0 && errno == EINTR)
        continue;
    errno = interrupted;
}

static void catch_signals(bool with_reload)
{
    if (arrivals[0] < 0 && uv_pipe(arrivals, UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE) != 0)
        out_of_memory();
    struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
    if (with_reload)
        sigaction(SIGHUP, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void signals_catch_early(void)
{
    catch_signals(true);
}

/* Many reloads that came together are one. */
static void on_arrivals(uv_poll_t *poll, int status, int events)
{
    (void)status;
    (void)events;
    const struct signals *signals = poll->data;
    char numbers[4096];
    ssize_t count = read(arrivals[0], numbers, sizeof numbers);
    for (ssize_t i = 0; i < count; i++) {
        if (numbers[i] != SIGHUP) {
            signals->on_stop(signals->context, numbers[i] == SIGINT ? "SIGINT" : "SIGTERM");
            return;
        }
    }
    if (count > 0)
        signals->on_reload(signals->context);
}

void signals_start(struct signals *signals, uv_loop_t *loop)
{
    atomic_store(&has_loop, true);
    catch_signals(signals->on_reload != NULL);
    if (uv_poll_init(loop, &signals->poll, arrivals[0]) != 0)
        out_of_memory();
    signals->poll.data = signals;
    uv_poll_start(&signals->poll, UV_READABLE, on_arrivals);
}

void signals_close(struct signals *signals)
{
    uv_close((uv_handle_t *)&signals->poll, NULL);
}
