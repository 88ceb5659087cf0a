/* The steps of a scan, in their order: discover and probe, choose, order, walk. Each has a file of
 * its name. */
#pragma once

#include "packs/disk/hints.h"
#include "packs/scanner.h"

/* Adds whatever could be a pack to `inventory`, probed, and borrows it for `found`. */
void discover_packs(struct scanner *scanner, struct inventory *inventory, pack_list *found);

/* What fails leaves the pack as the last scan knew it. */
void pack_probe(struct scanner *scanner, struct pack *pack);
/* For an archive that did not change, but is now to be loaded. */
void pack_reopen(struct scanner *scanner, struct pack *pack);

/* Sets `chosen_name` of each that loads, and explains each that does not. */
void choose_packs(struct scanner *scanner, const pack_list *found);

/* Fills `ordered` with the chosen packs, lowest first, and reports unmet dependencies. */
void order_packs(struct scanner *scanner, const pack_list *found, pack_list *ordered);

/* Brings a folder pack's tree up to date where the hint points, or everywhere if it is NULL. */
void walk_folder_pack(struct scanner *scanner, struct pack *pack, const struct hint *hint);
/* Brings a pack up to date with its open archive. Only entries that differ are unpacked. */
void walk_archive_pack(struct scanner *scanner, struct pack *pack);
/* Whether the definition files of an open archive fit in limits.archive_bytes. */
bool archive_fits(const struct archive *archive, const struct ruleset *rules);
