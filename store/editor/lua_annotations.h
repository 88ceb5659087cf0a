/* A ---@meta file for the Lua language server, with the types that the Lua client hands out. For
 * the store Block, and likewise for each media type:
 *
 *     assetd.store.Block           game.stores.Block
 *     assetd.store_handle.Block    what its load gives, and its get_asset takes
 *     assetd.asset.Block           what get_asset gives; assetd.asset.Block.Sounds is a member's */
#pragma once

#include "codecs/model/ruleset.h"

void lua_annotations_write(struct buffer *out, const struct ruleset *rules);
