/* Subscriptions. A session has a table of them, and the daemon a set of subscribers for each. Both
 * are keyed by a letter for channel or pattern, and then the name as the client wrote it. */
#pragma once

#include "server/commands/session.h"

void pubsub_leave_all(struct services *services, struct session *session);

/* Channels match in any case, and each subscriber sees the name that it asked for. */
void pubsub_send(struct services *services, const char *channel, struct text message);
