/* The signals that ask a process to stop or to reload, as callbacks on its loop. Once caught, they
 * stay caught for as long as the process lives, so that none kills it halfway through its end. */
#pragma once

#include <uv.h>

struct signals {
    void (*on_stop)(void *context, const char *signal_name);
    void (*on_reload)(void *context); /* If NULL, that signal ends the process as usual. */
    void *context;
    union { /* Whichever the system uses. */
        uv_poll_t poll;
        uv_async_t async;
    };
};

/* For a daemon that has no loop yet. Until signals_start, a reload is kept for later, and a stop
 * ends the process at once with status 0. */
void signals_catch_early(void);

/* At most once in a process. */
void signals_start(struct signals *signals, uv_loop_t *loop);
/* Signals are ignored from here on. The loop has to run once more. */
void signals_close(struct signals *signals);
