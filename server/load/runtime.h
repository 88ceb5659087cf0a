/* What plugins have changed about the configuration. It lasts until the daemon ends, and like a
 * registry it is copied to be changed. */
#pragma once

#include "config/config.h"
#include "packs/scan.h"

struct runtime {
    struct shared shared;
    struct pack_overrides packs;
    added_store_list stores;
};

/* `old` may be NULL. */
struct runtime *runtime_new(const struct runtime *old);

/* By a name in any case. NULL if no plugin has registered it. */
const struct added_store *runtime_find_store(const struct runtime *runtime, struct text name);
/* Without a definition, the store is removed. */
void runtime_set_store(struct runtime *runtime, struct text name, struct text definition);
