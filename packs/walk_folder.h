#pragma once

#include "packs/disk/hints.h"
#include "packs/scanner.h"

/* Brings a folder pack's tree up to date where the hint points, or everywhere if it is NULL. */
void walk_folder_pack(struct scanner *scanner, struct pack *pack, const struct hint *hint);
