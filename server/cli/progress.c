#include "server/cli/progress.h"

#include "server/os/clock.h"
#include "server/os/process.h"

#include <stdio.h>

/* A terminal has one line that is rewritten. A log gets a new one, and so more rarely. */
enum {
    FIRST_MS = 500,
    TERMINAL_MS = 100,
    LOG_MS = 2000,
};

static bool ends_within(struct progress *progress, size_t milliseconds)
{
    uint64_t deadline_ms = clock_ms() + milliseconds;
    uv_mutex_lock(&progress->lock);
    while (!progress->has_ended &&
           condition_wait_until(&progress->ended, &progress->lock, deadline_ms))
        continue;
    bool has_ended = progress->has_ended;
    uv_mutex_unlock(&progress->lock);
    return has_ended;
}

static void show(void *argument)
{
    struct progress *progress = argument;
    bool is_terminal = stderr_is_terminal();
    bool has_shown = false;
    for (size_t pause = is_terminal ? FIRST_MS : LOG_MS; !ends_within(progress, pause);
         pause = is_terminal ? TERMINAL_MS : LOG_MS) {
        fprintf(stderr, "%sloading: %zu files read%s", is_terminal ? "\r" : "",
                atomic_load(&progress->files), is_terminal ? "" : "\n");
        has_shown = true;
    }
    if (has_shown && is_terminal)
        fputs("\r\033[K", stderr);
}

void progress_start(struct progress *progress)
{
    atomic_init(&progress->files, 0);
    progress->has_ended = false;
    uv_mutex_init(&progress->lock);
    uv_cond_init(&progress->ended);
    progress->has_thread = uv_thread_create(&progress->thread, show, progress) == 0;
}

void progress_stop(struct progress *progress)
{
    uv_mutex_lock(&progress->lock);
    progress->has_ended = true;
    uv_cond_signal(&progress->ended);
    uv_mutex_unlock(&progress->lock);
    if (progress->has_thread)
        uv_thread_join(&progress->thread);
    uv_cond_destroy(&progress->ended);
    uv_mutex_destroy(&progress->lock);
}
