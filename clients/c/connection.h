/* One socket to the daemon. A command is sent at most once: a socket that the daemon has closed is
 * noticed and replaced before sending, and a failure after that is reported. */
#pragma once

#include "endpoint.h"

#include <hiredis.h>

struct connection {
    struct endpoint endpoint;
    redisContext *context; /* NULL while there is no socket. */
    uint64_t serial;       /* Counts sockets. What one held in the daemon, the next does not. */
};

struct command {
    const char *const *words; /* They end with NULL. */
    const size_t *lengths;    /* NULL if all are strings. */
    unsigned wait_ms;         /* How long the daemon is asked to wait, on top of the timeout. */
};

#define COMMAND(...) ((struct command){ .words = (const char *const[]){ __VA_ARGS__, NULL } })

/* Its bytes, for the caller to redisFreeCommand. */
char *command_format(struct command command, size_t *length, struct assetd_error *error);
/* By CLOCK_MONOTONIC. */
int64_t now_ms(void);
/* As poll takes it. 0 once the deadline has passed. */
int ms_until(int64_t deadline);

/* Makes a socket if there is none that works. */
bool connection_open(struct connection *connection, struct assetd_error *error);
bool connection_is_open(struct connection *connection);
void connection_drop(struct connection *connection);

/* For the caller to freeReplyObject. NULL for an error reply too. */
redisReply *connection_ask(struct connection *connection, struct command command,
                           struct assetd_error *error);
