/* Takes a request to its handler: checks it, then runs it, queues it, or sends it off the loop. */
#pragma once

#include "server/commands/command.h"

struct client;

void dispatch(struct client *client, const struct text *arguments, size_t count);

/* Runs the next command of an EXEC. False if none is under way. */
bool dispatch_queued(struct client *client);

/* A call that is answered later. Its client runs nothing else until then. */
struct deferred;

struct deferred *call_defer(struct call *call);
/* Answers by running `handler` off the loop, on the registry of `changes` if that is given. */
void deferred_run(struct deferred *deferred, command_handler *handler,
                  const struct change_set *changes);
void deferred_fail(struct deferred *deferred, const char *message);
