/* All connections: who may come in, whose turn it is, and who holds too much. */
#pragma once

#include "codecs/base/buffer.h"
#include "config/endpoint.h"
#include "server/resp/request.h"

#include <uv.h>

struct client;
struct daemon;

typedef LIST(struct client *) client_list;

struct clients {
    struct daemon *daemon;
    client_list all;
    client_list waiting; /* For another turn. Holds references. */
    uv_idle_t turns;
    uv_timer_t sweeper; /* Runs only while some client is stalled, leaving or speaking HTTP. */
    uint64_t last_id;
    size_t held_bytes;
    /* Shared, so that an idle connection holds no buffer. */
    struct buffer spare_output;
    struct buffer scratch;
    struct request_parser lookahead;
    char incoming[65536];
};

void clients_init(struct clients *clients, struct daemon *daemon);
void clients_close(struct clients *clients);

void clients_accept(struct clients *clients, uv_stream_t *server, enum endpoint_kind kind,
                    bool is_local);
/* NULL if it has gone. */
struct client *clients_find(const struct clients *clients, uint64_t id);
void clients_remove(struct clients *clients, struct client *client);

/* Runs the client again once the others have had their turn. */
void clients_schedule(struct clients *clients, struct client *client);
void clients_start_sweeping(struct clients *clients);

/* Records what a client holds now, and drops the largest holders if the total is over its limit. */
void clients_account(struct clients *clients, struct client *client, size_t held_bytes);
