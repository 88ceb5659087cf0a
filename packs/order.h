/* The order of packs. Listed packs come first, as listed. Mods follow in waves, as in the game: all
 * that wait for nothing, sorted by name, then all that waited only for those, and so on.
 *
 * Packs that plugins added come last.
 *
 * With A needing B, and C free, the order is B, C, A. */
#pragma once

#include "packs/scanner.h"

/* Fills `ordered` with the chosen packs, lowest first, and reports unmet dependencies. */
void order_packs(struct scanner *scanner, const pack_list *found, pack_list *ordered);
