#pragma once

#include "packs/scanner.h"

/* Whether the definition files of an open archive fit in limits.archive_bytes. */
bool archive_fits(const struct archive *archive, const struct ruleset *rules);

/* Brings a pack up to date with its open archive. Only entries that differ are unpacked. */
void walk_archive_pack(struct scanner *scanner, struct pack *pack);
