/* Keeps a Redis or Valkey server in step with the commits, from a thread of its own. The loop only
 * hands it references, and so never waits for the network. */
#pragma once

#include "config/config.h"
#include "server/events/announcement.h"
#include "server/mirror/head.h"

#include <uv.h>

struct mirror;

struct mirror *mirror_start(const struct config *config, const struct registry *registry,
                            struct publisher_identity identity);
/* Accepts NULL. The thread ends, and all is freed, before the loop runs out of work. */
void mirror_stop(struct mirror *mirror, uv_loop_t *loop);
bool mirror_has_target(const struct mirror *mirror, const struct publish_target *target);
void mirror_add(struct mirror *mirror, const struct change_set *changes,
                const struct announcement *announcement);

enum mirror_state {
    MIRROR_RECONCILING,
    MIRROR_FOLLOWING,
    MIRROR_DOWN,
    MIRROR_REFUSED,
    MIRROR_STATE_COUNT,
};

extern const char *const mirror_state_names[MIRROR_STATE_COUNT];

struct mirror_status {
    const char *target;
    enum mirror_state state;
    uint64_t lag_generations;
    uint64_t lag_ms; /* Since it was last known to be current. */
    char *error;     /* For the caller to free. May be NULL. */
};

struct mirror_status mirror_status(struct mirror *mirror);
