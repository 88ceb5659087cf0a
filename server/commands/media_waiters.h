/* A command that waits for media while the loop goes on. It is tried at once, and then again
 * whenever jobs have finished, until it has answered. */
#pragma once

#include "server/commands/deferred.h"
#include "server/media/media.h"

struct waiter {
    /* Returns true once it has ended the deferred call. */
    bool (*attempt)(struct media *media, struct waiter *waiter);
    struct media_asset *asset; /* A use, which ends with the wait. May be NULL. */
    uint64_t deadline_ms;      /* It is also tried then. 0 for none. */
    bool has_asked;            /* For the attempt's own use. */
    struct deferred *deferred;
};

void waiters_add(struct call *call, struct waiter waiter);
void waiters_retry(struct services *services);
