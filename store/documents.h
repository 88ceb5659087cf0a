/* The documents of a registry, by what they declare. */
#pragma once

#include "store/registry.h"

/* For a build. */
void documents_install(struct registry *next, const struct edits *edits);

/* The declarations of a name in any spelling, in order of file. */
const struct sorted_set *documents_declaring(const struct registry *registry, struct name name);

/* The one that counts: from the highest pack, and spelled as the name's space demands. NULL if
 * there is none. */
const struct declaration *documents_find(const struct registry *registry, struct name name);

size_t document_rank(const struct registry *registry, const struct document *document);
