/* Work that a connection must finish before its next command, and that may be too long for one
 * turn. A commit only gives each listener an errand. A client that asks something runs its own
 * errands first, so it never reads a generation that it has not been told of. The courier runs
 * those of the others, a millisecond at a time. */
#pragma once

#include "server/net/clients.h"

struct session;

/* Starts a struct that is made with shared_new. */
struct errand {
    struct shared shared;
    /* Does a small part, and returns whether that was the last. */
    bool (*step)(struct errand *errand, struct session *session);
    size_t bytes; /* What it keeps alive. */
    struct errand *next;
};

struct errands {
    struct errand *first;
    struct errand *last;
    size_t count;
    size_t bytes;
    bool is_with_courier;
};

struct courier {
    uv_idle_t idle;
    client_list waiting; /* Holds references. */
};

void courier_init(struct courier *courier, uv_loop_t *loop);
/* After the clients have been closed. */
void courier_close(struct courier *courier);

/* Takes over the reference. A client that has fallen too far behind is dropped. */
void errands_add(struct session *session, struct errand *errand);
/* Runs one step. False if there is nothing to do. */
bool errands_step(struct session *session);
/* As client_resume, but behind the errands, so that a writer hears of its commit before its reply.
 */
void errands_resume(struct session *session, struct buffer *reply);
void errands_clear(struct errands *errands);

/* As table_clear, but a large table is freed on another thread. */
void table_discard(struct table *table, uv_loop_t *loop);
