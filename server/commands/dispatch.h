/* Takes a request to its handler: checks it, then runs it, queues it, or sends it off the loop. */
#pragma once

#include "server/commands/command.h"

void dispatch(struct session *session, const struct text *arguments, size_t count,
              struct prefetched prefetched);

/* The same, outside a transaction, for a command that fills a subject if it is given one. */
void dispatch_with_subject(struct session *session, const struct text *arguments, size_t count,
                           void *subject);
/* Runs the next command of an EXEC. False if none is under way. */
bool dispatch_queued(struct session *session);
