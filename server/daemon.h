/* The running daemon. All of it belongs to the loop's thread. */
#pragma once

#include "config/config.h"
#include "server/net/clients.h"
#include "server/net/listeners.h"
#include "store/change_set.h"

#include <uv.h>

enum exit_status {
    EXIT_FINE = 0,
    EXIT_CONTENT = 1, /* Errors in content, or not found. */
    EXIT_USAGE = 2,   /* Or the configuration, the state or the connection. */
};

struct daemon {
    uv_loop_t loop;
    const struct config *config;
    struct state *state;
    const struct registry *registry; /* Replaced by each commit. */
    struct reloader *reloader;
    struct listeners listeners;
    struct clients clients;
    struct table channels; /* As in pubsub.h. */
    char *token;           /* NULL without a token_file. */
    uv_signal_t signals[3];
    uint64_t started_ms;
    uint64_t command_count;
    bool is_stopping;
    enum exit_status status;
};

/* Serves until a signal ends it, or it cannot start. */
enum exit_status daemon_run(const struct config *config);

/* Called by the reloader after each commit. */
void daemon_committed(struct daemon *daemon, const struct change_set *changes);

void daemon_stop(struct daemon *daemon, enum exit_status status);
