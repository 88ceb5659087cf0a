/* The HTTP side of a connection. It reads one request at a time, turns it into commands of the
 * usual table, and wraps what they reply. */
#pragma once

#include "server/commands/media_bytes.h"
#include "server/http/request.h"
#include "server/net/client.h"

enum exchange_stage {
    EXCHANGE_READING,
    EXCHANGE_ASKING,    /* Its commands are running. */
    EXCHANGE_SENDING,   /* A body that is too large to be queued at once. */
    EXCHANGE_STREAMING, /* Events, until the connection ends. */
};

struct exchange {
    struct client *client;
    struct session session;
    struct http_request request;
    enum exchange_stage stage;
    struct buffer replies;
    void (*conclude)(struct exchange *exchange); /* Responds, once the replies are there. */
    struct lent_file *file;
    struct text unsent; /* Part of the file. */

    uint64_t last_progress_ms;
    size_t queued_at_sweep;
    size_t body_at_progress;
};

/* Its context is the struct services. */
extern const struct protocol http_protocol;

/* Starts a command. Several may be started, if all but the last answer at once. */
void exchange_ask(struct exchange *exchange, const struct text *words, size_t count,
                  void (*conclude)(struct exchange *exchange));

/* events.c. `pushes` are in PROTOCOL_HTTP. */
void events_send(struct exchange *exchange, struct text pushes);

/* guard.c. Sets the session's rights for this request alone. Otherwise responds with an error. */
bool guard_admit(struct exchange *exchange);
