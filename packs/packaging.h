/* Whether a mod is laid out as the game wants it. assetd is more lenient, so a mod that loads here
 * may load nothing there.
 *
 *     Homes.jar/assets/Server/Item/Items/Key.json     belongs at Server/Item/Items/Key.json
 *     Homes/Item/Items/Key.json                       likewise
 */
#pragma once

#include "packs/disk/folder.h"
#include "packs/pack.h"

/* Adds to the findings of a pack whose manifest has been read. `folder` is NULL for an archive,
 * which must be open. */
void packaging_judge(struct pack *pack, const struct ruleset *rules, const struct folder *folder);
