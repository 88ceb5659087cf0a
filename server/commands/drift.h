/* How what is served differs from what the files would give, as of the last load. */
#pragma once

#include "server/commands/services.h"

struct drift {
    enum hold_reason hold_reason; /* HOLD_NONE unless a change is held. */
    uint64_t rolled_back_to;      /* Or 0. */
    size_t stale_assets;          /* That serve a last good value. */
    size_t stale_packs;           /* That cannot be read, and serve what they last held. */
    size_t failed_assets;         /* With a layer that failed, whether stale or not. */
};

struct drift drift_of(const struct services *services);
