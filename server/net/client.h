/* One connection: reads requests, runs them in order, and writes the replies. It runs in slices, so
 * that a long pipeline does not keep other clients waiting. */
#pragma once

#include "config/endpoint.h"
#include "server/commands/session.h"
#include "server/net/clients.h"
#include "server/resp/request.h"

union stream {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_pipe_t pipe;
    uv_tcp_t tcp;
};

enum client_phase {
    CLIENT_OPEN,
    CLIENT_LEAVING,  /* Runs nothing more, and sends what it has. */
    CLIENT_DRAINING, /* Closing with unread input would reset the connection and lose the reply. */
    CLIENT_CLOSED,
};

struct client {
    struct shared shared;
    union stream socket;
    struct clients *clients;
    struct session session;
    enum client_phase phase;
    struct exchange *http; /* NULL unless it speaks HTTP. */

    struct buffer input;
    size_t input_used;
    struct request_parser parser;
    bool is_reading;
    bool input_has_ended;
    bool is_paused; /* For the reply to a command that is answered later. */
    bool holds_pushes;
    size_t paused_bytes; /* The copy of that command. */

    struct buffer output;
    struct buffer *replies; /* Where commands write: the output, unless HTTP has to wrap them. */
    struct buffer pushes;   /* Held back until they cannot land inside a reply. */
    struct buffer sending;
    uv_write_t write;
    uv_shutdown_t shutdown;
    size_t unsent_at_sweep;
    unsigned idle_sweeps;

    /* Kept by struct clients. */
    size_t slot;
    size_t held_bytes;
    bool is_scheduled;
};

enum client_step {
    STEP_TAKEN,
    STEP_NEEDS_INPUT,
    STEP_NEEDS_ROOM, /* For the write that is under way. */
};

struct client *client_new(struct clients *clients, enum endpoint_kind kind, bool is_local);
size_t client_unsent_bytes(const struct client *client);
/* With a `refusal`, that error is all the client gets. */
void client_start(struct client *client, uv_stream_t *server, const char *refusal);
void client_close(struct client *client);

void client_run(struct client *client);

/* Pausing takes a reference, and resuming gives it up. The reply's buffer is cleared, and the
 * client goes on in its next turn. */
void client_pause(struct client *client, bool holds_pushes, size_t held_bytes);
void client_resume(struct client *client, struct buffer *reply);

/* Sends something that was not asked for, already encoded. */
void client_push(struct client *client, struct text message);

/* Drops a client that has stopped making progress. Returns whether to ask again later. */
bool client_sweep(struct client *client);
