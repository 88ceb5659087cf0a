/* All that a command can reach. It belongs to the loop's thread, and the daemon wires it up. */
#pragma once

#include "server/commands/change_waiters.h"
#include "server/commands/claims.h"
#include "server/commands/errands.h"
#include "server/commands/generators.h"
#include "server/commands/pins.h"
#include "server/commands/snapshots.h"
#include "server/commands/workers.h"
#include "server/events/feed.h"
#include "server/net/clients.h"
#include "server/net/listeners.h"
#include "server/net/tokens.h"
#include "server/reload/reloader.h"
#include "server/snapshot/keeper.h"
#include "server/state/ids.h"
#include "store/world/universe.h"

/* What answers at a restart, until the first commit. */
struct early {
    const struct sealed_snapshot *snapshot;
    client_list waiting;
    uv_work_t release;
};

struct services {
    uv_loop_t *loop;
    /* Each commit replaces these. */
    const struct config *config;
    const struct registry *registry; /* NULL before the first. */
    struct inventory *inventory;     /* Likewise. */
    const struct runtime *runtime;   /* Likewise. */
    const struct hold *hold;         /* NULL unless the registry lags behind the others. */
    const char *ledger_id;
    struct recorder *recorder;

    struct reloader *reloader;
    struct inspector *inspector;
    struct media *media;
    struct file_feed *files;
    struct keeper *keeper;
    struct mirror *mirror; /* NULL unless it publishes. */
    struct listeners listeners;
    struct clients clients;
    token_list tokens;
    struct feed feed;
    uint64_t rules_generation; /* The last in which a store may have come or gone. */
    struct universe universe;
    struct ids ids;
    struct workers workers;

    /* What commands keep between calls. */
    struct courier courier;
    client_list media_listeners;
    registration_list generators;
    LIST(struct waiter *) waiters;
    struct change_waiters change_waiters;
    struct table claims[CLAIM_KIND_COUNT];
    struct followers followers;
    struct pins pins;
    struct early early;
    struct buffer scratch;

    uint64_t started_ms;
    uint64_t command_count;
    uint64_t lookup_count;
};

/* With no assets yet, and no reloader, keeper, mirror or listener. */
void services_init(struct services *services, uv_loop_t *loop, const struct config *config);
/* Starts to serve the next generation, and tells the clients. */
void services_commit(struct services *services, const struct commit *commit);
/* Closes all handles, so that the loop can end. */
void services_stop(struct services *services);
/* Once it has. */
void services_clear(struct services *services);
