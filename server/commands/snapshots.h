/* The calls that wait for an edition of the snapshot. */
#pragma once

#include "codecs/base/list.h"

#include <uv.h>

struct services;

struct followers {
    LIST(struct follower *) all;
    uv_timer_t timer;  /* For the next round of attempts. */
    size_t next;       /* In a round that is under way. */
    uint64_t round_ms; /* When that began. */
};

void followers_init(struct services *services);
/* The keeper has news. */
void followers_wake(void *services);
/* After the clients have been closed. */
void followers_close(struct services *services);
