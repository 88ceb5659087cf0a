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
    struct deferred *deferred;
    uint64_t round_ns; /* When the present round of attempts began. */

    /* For the attempt's own use. */
    bool has_asked;
    media_asset_list gathered; /* Uses, which end with the wait. */
};

/* For a long attempt. If so, it is to return, and is tried again soon. */
bool waiter_is_out_of_time(struct media *media, const struct waiter *waiter);

void waiters_add(struct call *call, struct waiter waiter);
void waiters_retry(struct services *services);
