/* The loop's side of generators: who registered each hook, and who waits for its next batch. A hook
 * lasts as long as the connection that registered it. Its pack outlasts it. */
#pragma once

#include "server/load/hook.h"

struct services;

typedef LIST(struct registration *) registration_list;

/* Hands each posted batch to the connection that waits for it. */
void generators_deliver(struct services *services);

/* Whether a load is waiting for this connection. */
bool generators_hold_batch(const registration_list *registrations, uint64_t client_id);

void generators_leave(struct services *services, uint64_t client_id);
