/* The signals that ask a process to stop or to reload, as callbacks on its loop. */
#pragma once

#include <uv.h>

struct signals {
    void (*on_stop)(void *context, const char *signal_name);
    void (*on_reload)(void *context); /* If NULL, that signal ends the process as usual. */
    void *context;
    uv_signal_t handles[3];
};

void signals_start(struct signals *signals, uv_loop_t *loop);
/* Lets the loop end. Signals are still caught, or a second one would kill the process halfway. */
void signals_release(struct signals *signals);
/* The loop has to run once more after this. */
void signals_close(struct signals *signals);
