/* What a snapshot of a registry holds. The content borrows from the registries. */
#pragma once

#include "codecs/snapshot/write.h"
#include "store/registry.h"

/* The indexes are those of `numbers`, which has the same rules and is mostly the same registry. */
void registry_describe(const struct registry *registry, const struct registry *numbers,
                       struct snapshot_content *out);

/* For a delta. It costs what has changed. Returns false where only a whole snapshot will do: under
 * other rules, or if the values that differ come to more than `max_bytes`. */
bool registry_describe_since(const struct registry *before, const struct registry *after,
                             size_t max_bytes, struct snapshot_content *out);
