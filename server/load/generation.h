/* All that a commit replaces. A generation never changes, so any thread may read one that it holds.
 */
#pragma once

#include "server/load/runtime.h"
#include "store/registry.h"

/* It holds references. */
struct generation {
    const struct config *config;
    const struct runtime *runtime;
    const struct inventory *inventory; /* NULL before the first commit. */
    const struct registry *registry;
};

/* The one before the first load, with no assets. */
struct generation generation_new(const struct config *config);
struct generation generation_share(const struct generation *generation);
void generation_clear(struct generation *generation);

/* Whether it has packs or stores that will end with the daemon, or lacks packs that will be back.
 */
bool generation_has_transients(const struct generation *generation);
