/* What a registry was built from, as against what its builds have made. */
#pragma once

#include "store/registry.h"

/* The source that came with the edits, if this is the layer of its own asset. Otherwise NULL. */
const struct source *layer_own_source(const struct layer *layer);
/* False for one that a patch has created. */
bool document_is_own(const struct registry *registry, const struct document *document);

/* Adds the edits that lead to the registry from an empty one, without packs and problems. */
void registry_list_edits(const struct registry *registry, struct edits *edits);
