/* A first look at a pack: whether it can be read, whether it was replaced, and its manifest. What
 * fails leaves the pack as the last scan knew it. */
#pragma once

#include "packs/scanner.h"

void pack_probe(struct scanner *scanner, struct pack *pack);

/* For an archive that did not change, but is now to be loaded. */
void pack_reopen(struct scanner *scanner, struct pack *pack);
