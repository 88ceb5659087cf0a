/* Finds what could be a pack: those that are listed or added, then the folders and archives
 * directly inside each mods folder. */
#pragma once

#include "packs/scanner.h"

/* Adds each to `inventory`, probed, and borrows it for `found` in the order above. */
void discover_packs(struct scanner *scanner, struct inventory *inventory, pack_list *found);
