/* The sockets that clients connect to. */
#pragma once

#include "config/config.h"

#include <uv.h>

struct listeners {
    /* For its owner to set. A connection waits at `server`. */
    void (*on_connection)(void *context, uv_stream_t *server, enum endpoint_kind kind,
                          bool is_local);
    void *context;

    LIST(struct listener *) open;
    string_list addresses; /* With the real port, where 0 asked for any. */
};

/* What can be known to fail before anything is loaded. */
bool listeners_check(const struct config *config, struct error *error);

/* The error is of the kind ERROR_LOCKED if another program has a port. */
bool listeners_open(struct listeners *listeners, uv_loop_t *loop, const struct config *config,
                    struct error *error);
void listeners_close(struct listeners *listeners);
