/* Takes a request to its handler: checks it, then runs it, queues it, or sends it off the loop. */
#pragma once

#include "server/commands/command.h"

struct client;

void dispatch(struct client *client, const struct text *arguments, size_t count,
              struct prefetched prefetched);

/* The same for a command that is not in the table, with one argument. */
void dispatch_unlisted(struct client *client, const struct command *command, struct text argument,
                       void *subject);
/* Runs the next command of an EXEC. False if none is under way. */
bool dispatch_queued(struct client *client);
