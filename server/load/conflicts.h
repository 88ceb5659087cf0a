/* The edits of one pack that another discards: in assets, and in files that no store takes. The
 * registry lacks the bytes of those, so they are read when the question is asked. */
#pragma once

#include "packs/scan.h"
#include "store/registry.h"

/* An array. With the name or path of a pack, only the edits that it loses or discards; with two,
 * only those between them. Fails for a pack that is not loaded. */
bool conflicts_write(struct buffer *json, const struct registry *registry,
                     const struct inventory *inventory, const struct text *packs, size_t count,
                     struct error *error);
