/* What plugins can ask of a load. Each takes the arguments of its command. */
#pragma once

#include "server/reload/load.h"

/* write_assets.c */
extern const struct operation put_asset, delete_asset, fill_pack;

/* manage.c */
extern const struct operation add_pack, create_pack, remove_pack, register_store, unregister_store;

/* Whether a new pack in memory may have this name. The error is a reply. */
bool check_new_pack_name(const struct pack_order *packs, struct text name, struct error *error);
