#include "server/cli/progress.h"

#include "server/os/deadline.h"

#include <stdio.h>
#include <unistd.h>

/* A terminal has one line that is rewritten. A log gets a new one, and so more rarely. */
enum {
    FIRST_MS = 500,
    TERMINAL_MS = 100,
    LOG_MS = 2000,
};

static bool ends_within(struct progress *progress, size_t milliseconds)
{
    struct timespec deadline = deadline_after(CLOCK_REALTIME, milliseconds);
    return pthread_mutex_timedlock(&progress->running, &deadline) == 0 &&
           pthread_mutex_unlock(&progress->running) == 0;
}

static void *show(void *argument)
{
    struct progress *progress = argument;
    bool is_terminal = isatty(STDERR_FILENO);
    bool has_shown = false;
    for (size_t pause = is_terminal ? FIRST_MS : LOG_MS; !ends_within(progress, pause);
         pause = is_terminal ? TERMINAL_MS : LOG_MS) {
        fprintf(stderr, "%sloading: %zu files read%s", is_terminal ? "\r" : "",
                atomic_load(&progress->files), is_terminal ? "" : "\n");
        has_shown = true;
    }
    if (has_shown && is_terminal)
        fputs("\r\033[K", stderr);
    return NULL;
}

void progress_start(struct progress *progress)
{
    atomic_init(&progress->files, 0);
    pthread_mutex_init(&progress->running, NULL);
    pthread_mutex_lock(&progress->running);
    progress->has_thread = pthread_create(&progress->thread, NULL, show, progress) == 0;
}

void progress_stop(struct progress *progress)
{
    pthread_mutex_unlock(&progress->running);
    if (progress->has_thread)
        pthread_join(progress->thread, NULL);
    pthread_mutex_destroy(&progress->running);
}
