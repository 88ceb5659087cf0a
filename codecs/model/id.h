/* What names an asset inside the daemon: its folded address, such as "block:stone". Every table of
 * assets is keyed by it, so it is folded and hashed once. A file under Common/ has one too, which
 * is its exact path. */
#pragma once

#include "codecs/model/ruleset.h"

#define NO_STORE UINT32_MAX

struct asset_id {
    struct item item;
    uint32_t store; /* A store's number, or NO_STORE for a file. */
    char key[];     /* As it was spelled where this id was made. Empty for a file. */
};

void asset_id_write(struct buffer *out, const struct store_type *type, struct text key);
struct asset_id *asset_id_new(const struct store_type *type, struct text key);
struct asset_id *asset_id_new_file(struct text path);

/* Reads "Store:Key" as the name of an asset that is about to be written. */
bool asset_address_parse(const struct ruleset *rules, struct text address,
                         const struct store_type **type, struct text *key, struct error *error);

struct text asset_id_folded_key(const struct asset_id *id);

static inline bool asset_id_equal(const struct asset_id *a, const struct asset_id *b)
{
    return a->store == b->store && a->item.hash == b->item.hash &&
           text_equal(a->item.name, b->item.name);
}
