/* All connections: whose turn it is, and who holds too much. */
#pragma once

#include "codecs/base/buffer.h"
#include "config/config.h"

#include <uv.h>

struct client;

typedef LIST(struct client *) client_list;

struct clients {
    uv_loop_t *loop;
    struct client_limits limits; /* For its owner to keep up to date. */
    client_list all;             /* In order of id. */
    client_list waiting;         /* For another turn. Holds references. */
    uv_idle_t turns;
    uv_timer_t sweeper; /* Runs only while some client is stalled, leaving or speaking HTTP. */
    uint64_t last_id;
    size_t held_bytes;
    /* Shared, so that an idle connection holds no buffer. */
    struct buffer spare_output;

    char incoming[65536];
};

void clients_init(struct clients *clients, uv_loop_t *loop);
void clients_close(struct clients *clients);

/* NULL if it has gone. */
struct client *clients_find(const struct clients *clients, uint64_t id);
void clients_remove(struct clients *clients, struct client *client);

/* Runs the client again once the others have had their turn. */
void clients_schedule(struct clients *clients, struct client *client);
void clients_start_sweeping(struct clients *clients);

/* Records what a client holds now, and drops the largest holders if the total is over its limit. */
void clients_account(struct clients *clients, struct client *client, size_t held_bytes);
