/* How much of the packs the game's checks have looked at, and what would let them see the rest. */
#pragma once

#include "store/registry.h"

/* Lines for people. */
void coverage_write_text(struct buffer *out, const struct registry *registry, bool lists_files);
/* An object, as the next member of `json`. */
void coverage_write_json(struct buffer *json, const char *name, const struct registry *registry,
                         bool lists_files);
