/* The end of a run whose sockets outlive it. New clients wait in the backlog for the next run, so
 * those that were accepted a moment earlier should not fare worse: each gets its first answer. */
#pragma once

#include "server/net/clients.h"
#include "server/net/listeners.h"

struct handover {
    /* For its owner to set. */
    struct listeners *listeners;
    const struct clients *clients;
    void (*on_done)(void *context);
    void *context;

    bool has_begun;
    uv_timer_t timer;
};

/* Stops accepting, and calls `on_done` within a second: at once if no socket is inherited. */
void handover_begin(struct handover *handover);
