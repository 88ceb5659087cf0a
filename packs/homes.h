/* Where a file that no store takes was meant to lie, going by the names of its folders.
 *
 *     Item/Block/BlockBoundingBoxes     is named after the store of Item/Block/Hitboxes
 *     RootInteractions                  is the end of Item/RootInteractions
 *     MyMod/Item/Items                  has Item/Items inside
 */
#pragma once

#include "codecs/model/ruleset.h"

/* The likeliest folders, sorted, or none. `folder` is the outermost one of `file` that leads to no
 * store. All paths are below Server/. */
string_list homes_find(const struct ruleset *rules, struct text folder, struct text file);
