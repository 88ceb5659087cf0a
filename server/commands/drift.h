/* How what is served differs from what the files would give, as of the last load. */
#pragma once

#include "server/commands/services.h"

enum history_state {
    HISTORY_OK,
    HISTORY_WRITING, /* Its first generation. */
    HISTORY_FAILING,
};

extern const char *const history_state_names[];

struct drift {
    enum hold_reason hold_reason; /* HOLD_NONE unless a change is held. */
    uint64_t rolled_back_to;      /* Or 0. */
    size_t stale_assets;          /* That serve a last good value. */
    size_t stale_packs;           /* That cannot be read, and serve what they last held. */
    size_t failed_assets;         /* With a layer that failed, whether stale or not. */
    size_t failed_files;          /* That are no layer, such as packs, manifests and folders. */
    bool has_stale_config;
    bool has_failed_reload;
    enum history_state history; /* It has no bearing on what is served. */
};

struct drift drift_of(const struct services *services);

/* For the metrics and INFO, which have the same names. */
struct gauge {
    const char *name;
    const char *help;
    uint64_t value;
};

typedef LIST(struct gauge) gauge_list;

void drift_list_gauges(gauge_list *gauges, const struct services *services);
