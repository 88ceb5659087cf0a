/* Finds the definitions in a source: their keys, their parents and what contains what. */
#pragma once

#include "codecs/asset/source.h"

/* Fills in source->definitions. A source that exceeds a limit loses its document, and gains the
 * problem. With `only_own`, it does not look for inline assets. */
void source_split(struct source *source, const struct store_type *type, struct text key,
                  bool only_own);

void definition_clear(struct definition *definition);
