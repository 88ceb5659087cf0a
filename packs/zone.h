/* What the files of one folder of a pack are. Server/Blocks/Rock belongs to the store whose path is
 * Blocks, and Common/Icons holds plain files. Folders and extensions match in any case. */
#pragma once

#include "codecs/asset/source.h"
#include "packs/disk/names.h"

#define MANIFEST_NAME "manifest.json"

struct zone {
    bool is_common;
    bool is_worth_entering; /* It, or some folder below it, can hold content. */
    bool is_server;         /* Under Server/, and not known to hold something else. */
    bool holds_documents;   /* Any file in it may be one. */
    bool leads_to_store;
    LIST(const struct store_type *) stores;
};

/* `folder` is relative to the pack. */
void zone_find(struct zone *zone, const struct ruleset *rules, struct text folder);
void zone_clear(struct zone *zone);

struct claim {
    const struct store_type *type; /* NULL if no store takes the file. */
    struct text key;
    enum source_kind kind;
};

struct claim zone_claim(const struct zone *zone, struct text name);
