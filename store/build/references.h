/* Checks the keys and files that a layer's own members name. A key only has to be defined, not to
 * load, so failures never spread along references. */
#pragma once

#include "codecs/asset/merge.h"
#include "store/registry.h"

/* Adds to the layer's mentions and problems, and returns the first problem that fails it, if any.
 * Without `shape_is_sure` a parent is missing, and with it perhaps the Type that would explain an
 * array or object where a key is expected. */
const struct problem *references_check(const struct registry *registry, const struct merge *merge,
                                       struct layer *layer, bool shape_is_sure);
/* The same for the mentions of its defaults, which are in no file. */
const struct problem *references_check_defaults(const struct registry *registry,
                                                const struct merge *merge, struct layer *layer);

/* The key or path that a mention's string names, and for a key its store. It is part of `written`,
 * which gets the whole string. */
struct text reference_read(const struct ruleset *rules, const struct field_rule *rule,
                           struct text token, struct buffer *written,
                           const struct store_type **store);
