/* What plugins can ask of a load. Each takes the arguments of its command. */
#pragma once

#include "server/load/load.h"

/* write_assets.c */
extern const struct operation put_asset, delete_asset, fill_pack, put_scene, try_asset;
/* edit_assets.c. The first takes an address, a path and canonical JSON. */
extern const struct operation set_asset_field, revert_asset, save_asset;

/* manage.c */
extern const struct operation add_pack, create_pack, remove_pack, register_store, unregister_store;

/* trial.c */
extern const struct operation try_any_pack, try_allowed_pack, try_without_pack;

/* Whether a new pack in memory may have this name.  */
bool check_new_pack_name(const struct pack_order *packs, struct text name, struct error *error);

/* The path of a pack inside the mods or pack_folders, for the caller to free. NULL for any other.
 */
char *find_allowed_pack(const struct config *config, struct text given);
