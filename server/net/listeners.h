/* The sockets that clients connect to: those of `listen`, and those that were inherited.
 * With `listen: [unix:s, "http:127.0.0.1:7380"]` and an inherited socket on port 7380, that socket
 * speaks HTTP, and only `s` is bound. */
#pragma once

#include "config/config.h"
#include "server/os/inherited.h"

#include <uv.h>

struct listeners {
    /* For its owner to set. A connection waits at `server`. */
    void (*on_connection)(void *context, uv_stream_t *server, enum endpoint_kind kind,
                          bool is_local);
    void *context;
    inherited_list inherited;

    LIST(struct listener *) open;
    string_list addresses;    /* With the real port, where 0 asked for any. */
    uint64_t last_arrival_ms; /* By the loop's clock. */
};

/* What can be known to fail before anything is loaded. */
bool listeners_check(const struct listeners *listeners, const struct config *config,
                     struct error *error);

/* The error is of the kind ERROR_LOCKED if another program has a port. */
bool listeners_open(struct listeners *listeners, uv_loop_t *loop, const struct config *config,
                    struct error *error);
void listeners_stop_accepting(struct listeners *listeners);
/* It may be called again, and without a loop if none was opened. */
void listeners_close(struct listeners *listeners);
