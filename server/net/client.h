/* One connection: reads requests, runs them in order, and writes the replies. It runs in slices of
 * a few milliseconds, so that a long pipeline does not keep other clients waiting. */
#pragma once

#include "server/net/clients.h"
#include "server/os/sockets.h"

#include <stdatomic.h>

enum client_phase {
    CLIENT_OPEN,
    CLIENT_LEAVING,  /* Runs nothing more, and sends what it has. */
    CLIENT_DRAINING, /* Closing with unread input would reset the connection and lose the reply. */
    CLIENT_CLOSED,
};

enum client_step {
    STEP_TAKEN,
    STEP_NEEDS_INPUT,
    STEP_NEEDS_ROOM, /* For the write that is under way. */
};

/* What the bytes of a connection mean. */
struct protocol {
    const char *name;
    /* Sets the client's `state` and `session`. */
    void (*open)(struct client *client, void *context, bool is_local);
    /* Does one piece of work, such as a request from the input. A turn is a run of steps between
     * which nothing else happens on the loop. */
    enum client_step (*step)(struct client *client, bool starts_turn);
    /* Moves the pushes to the output, unless they would land inside a reply. */
    void (*send_pushes)(struct client *client);
    /* Writes an error that is the last thing the client gets. */
    void (*refuse)(struct client *client, const char *error);
    /* May be NULL. Called every second. Returns whether to go on with that. */
    bool (*sweep)(struct client *client);
    size_t (*held_bytes)(const struct client *client);
    void (*on_closed)(struct client *client);
    /* Later, once no deferred call refers to the client. */
    void (*free)(struct client *client);
};

/* What a paused client waits for. */
struct pause {
    bool holds_pushes;
    bool is_for_write; /* Which is done even if the client goes. */
    size_t held_bytes; /* The copy of the command. */
};

struct client {
    struct shared shared;
    uint64_t id;
    union stream socket;
    struct clients *clients;
    bool is_tcp;
    enum client_phase phase;
    const struct protocol *protocol;
    void *state;   /* The protocol's own. */
    void *session; /* What its commands remember. */

    struct buffer input;
    size_t input_used;

    bool is_reading;
    bool input_has_ended;
    /* It will read no reply. What it has sent is still run, up to a read that is slow or long,
     * since there may be writes among it. */
    bool has_gone;
    atomic_bool is_abandoned; /* Tells other threads that it is closed. */
    bool was_answered;        /* At least once. */
    bool is_paused;           /* For the reply to a command that is answered later. */
    bool is_long_polling;     /* That reply may never come, so the end of input ends the client. */
    struct pause pause;

    bool is_in_transaction; /* Between two of its commands, which should share a slice. */
    uint64_t slice_loop_ms; /* The loop's time, which stands still while it reads many times. */
    uint64_t slice_tick;

    struct buffer output;
    struct buffer *replies; /* Where commands write: the output, unless HTTP has to wrap them. */
    struct buffer pushes;   /* Held back until they cannot land inside a reply. */
    struct buffer sending;
    uv_write_t write;
    uv_shutdown_t shutdown;
    size_t unsent_at_sweep;
    unsigned idle_sweeps;

    /* Kept by struct clients. */
    size_t held_bytes;
    bool is_scheduled;
};

/* How a connection came in. */
struct arrival {
    const struct protocol *protocol;
    void *context; /* For the protocol. */
    bool is_tcp;
    bool is_local;
};

/* Takes the connection that waits at `server`, or refuses it if there are too many. */
void client_accept(struct clients *clients, uv_stream_t *server, const struct arrival *arrival);
/* One that has no connection yet. */
struct client *client_new(struct clients *clients, const struct arrival *arrival);
size_t client_unsent_bytes(const struct client *client);
/* Sends the error, and then closes. */
void client_refuse(struct client *client, const char *error);
void client_close(struct client *client);

void client_run(struct client *client);

/* Pausing takes a reference, and resuming gives it up. The reply's buffer is cleared, and the
 * client goes on in its next turn. */
void client_pause(struct client *client, struct pause pause);
void client_resume(struct client *client, struct buffer *reply);

/* Closes a paused client if nobody is there to take what it waits for. */
void client_close_if_gone(struct client *client);

/* Sends something that was not asked for, already encoded. */
void client_push(struct client *client, struct text message);

/* Drops a client that has stopped making progress. Returns whether to ask again later. */
bool client_sweep(struct client *client);
