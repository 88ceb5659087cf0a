/* A blocking connection to a running daemon, for subcommands that ask it something. */
#pragma once

#include "server/cli/invocation.h"

#include <stdio.h>

struct remote {
    FILE *stream;
    char *address;
    bool changes_state; /* Set before opening. Loopback TCP then needs the token too. */
};

/* To --connect, or else to the first configured address that answers. */
bool remote_open(struct remote *remote, const struct invocation *invocation, struct error *error);
/* False where an untrusted configuration or a link in the state folder would lead astray. */
bool remote_may_connect(const struct config *config, const struct endpoint *endpoint,
                        struct error *error);
void remote_close(struct remote *remote);

enum answer {
    ANSWER_TEXT,
    ANSWER_NIL,
    ANSWER_REFUSED, /* The error is the daemon's. */
    ANSWER_LOST,
};

/* `words` ends with NULL. */
enum answer remote_ask(struct remote *remote, const char *const *words, struct buffer *out,
                       struct error *error);

/* Reads one more reply. Of an array, `out` gets the last element. */
enum answer remote_read(struct remote *remote, struct buffer *out, struct error *error);
