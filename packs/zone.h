/* What the files of one folder of a pack are. Server/Blocks/Rock belongs to the store whose path is
 * Blocks, and Common/Icons holds plain files. Folders and extensions match in any case. */
#pragma once

#include "codecs/ruleset.h"

#define MANIFEST_NAME "manifest.json"

struct zone {
    bool is_common;
    bool is_worth_entering; /* It, or some folder below it, can hold content. */
    LIST(const struct store_type *) stores;
};

/* `folder` is relative to the pack. */
void zone_find(struct zone *zone, const struct ruleset *rules, struct text folder);
void zone_clear(struct zone *zone);

/* The store that takes a file of this name, and its key. NULL if none does. */
const struct store_type *zone_claim(const struct zone *zone, struct text name, struct text *key);

/* Hidden files, and what editors and archivers leave behind. */
bool name_is_litter(struct text name);
/* Server or Common. */
bool name_is_content_root(struct text name);
