/* The running daemon. All of it belongs to the loop's thread. */
#pragma once

#include "config/config.h"
#include "server/commands/generators.h"
#include "server/events/announcement.h"
#include "server/events/feed.h"
#include "server/net/clients.h"
#include "server/net/listeners.h"
#include "server/net/tokens.h"
#include "server/state/ids.h"
#include "store/build/change_set.h"
#include "store/world/universe.h"

#include <uv.h>

enum exit_status {
    EXIT_FINE = 0,
    EXIT_CONTENT = 1, /* Errors in content, or not found. */
    EXIT_USAGE = 2,   /* Or the configuration, the state or the connection. */
};

struct daemon {
    uv_loop_t loop;
    const struct config_request *command_line;
    const struct config *first_config;
    /* These two are replaced by each commit. */
    const struct config *config;
    const struct registry *registry;
    struct state *state;
    struct reloader *reloader;
    struct media *media;
    struct mirror *mirror; /* NULL unless it publishes. */
    struct listeners listeners;
    struct clients clients;
    struct table channels; /* As in pubsub.h. */
    struct table tracked;  /* Sets of reads, by canonical address. */
    struct feed feed;
    registration_list generators;
    token_list tokens;
    struct universe universe;
    struct ids ids;
    uv_signal_t signals[3];
    uint64_t started_ms;
    uint64_t command_count;
    uint64_t lookup_count;
    bool is_stopping;
    enum exit_status status;
};

/* Serves until a signal ends it, or it cannot start. */
enum exit_status daemon_run(const struct config *config, const struct config_request *command_line);

/* Starts to serve the next generation, and tells the clients. */
void daemon_commit(struct daemon *daemon, const struct config *config,
                   const struct change_set *changes, const struct announcement *announcement);

void daemon_stop(struct daemon *daemon, enum exit_status status);
