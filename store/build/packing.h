/* Saves the memory of the files' own texts, which few are ever asked for. */
#pragma once

#include "store/registry.h"

/* Packs the text of each source that has a value in the registry, and empties the list. No other
 * thread may be able to see those sources yet. */
void pack_sources(source_list *sources, const struct registry *registry);
