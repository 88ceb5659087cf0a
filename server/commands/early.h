/* The time at a restart before there is a registry. Lookups are answered from the sealed snapshot.
 * Every other request waits for the first commit, and so does a lookup that is costly or wrong. */
#pragma once

#include "server/commands/command.h"

/* Returns false, with no reply, for a call that has to wait. */
typedef bool early_handler(struct call *call);

/* NULL if its command has to wait. */
early_handler *early_handler_for(const struct call *call);

/* Pauses the client until the first commit. */
void early_wait(struct session *session);
/* At that commit, or when the daemon stops before it. */
void early_end(struct services *services);
