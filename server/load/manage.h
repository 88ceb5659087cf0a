/* Which packs may be added while the daemon runs. */
#pragma once

#include "config/config.h"
#include "store/registry.h"

/* Whether a new pack in memory may have this name. */
bool check_new_pack_name(const struct pack_order *packs, struct text name, struct error *error);

/* The path of a pack inside the mods or pack_folders, for the caller to free. NULL for any other.
 */
char *find_allowed_pack(const struct config *config, struct text given);
