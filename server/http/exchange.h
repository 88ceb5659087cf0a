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

struct exchange *exchange_new(struct client *client);
/* These two accept NULL. */
void exchange_free(struct exchange *exchange);
size_t exchange_bytes(const struct exchange *exchange);

enum client_step exchange_step(struct exchange *exchange);
/* Ends a connection that has been idle too long. Returns whether to ask again later. */
bool exchange_sweep(struct exchange *exchange);

struct daemon *exchange_daemon(const struct exchange *exchange);
/* Starts a command. Several may be started, if all but the last answer at once. */
void exchange_ask(struct exchange *exchange, const struct text *words, size_t count,
                  void (*conclude)(struct exchange *exchange));
