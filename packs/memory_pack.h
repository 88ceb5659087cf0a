/* Packs that plugins fill over their connection. They lie above all packs on disk, the generated
 * ones on top, and last until they are removed or the daemon ends. Like an inventory, a list of
 * them is changed only before its commit, and shares what it can with the last. */
#pragma once

#include "codecs/asset/edits.h"

/* Holds the writes through references. No other pack may have its name. */
#define EDITS_PACK "assetd:edits"

struct memory_pack {
    struct item item; /* By name. */
    const struct blob *name;
    const struct ruleset *rules;
    struct table files;
    size_t bytes;
    /* For a generated pack. */
    char *input_store;
    struct table origins; /* What each key of that store gave. */
    struct table covered; /* For each address, the files that lost to a later key's. */
    bool is_stale;
};

typedef LIST(struct memory_pack *) memory_pack_list;

struct memory_asset {
    const struct store_type *type;
    struct text key;
    struct text json;
    struct text origin; /* The folded key that it was generated from, if any. */
    enum source_kind kind;
};

/* What stands for a file's path in problems. For the caller to free. */
char *memory_file_name(struct text pack, const struct store_type *type, struct text key,
                       enum source_kind kind);

/* Copies the last scan's list, decoding anew if the rules have changed. */
void memory_packs_carry(memory_pack_list *packs, const memory_pack_list *previous,
                        const struct ruleset *rules, struct edits *edits);

/* Puts them on top of the edits' packs on disk. */
void memory_packs_describe(const memory_pack_list *packs, struct edits *edits);

const struct memory_pack *memory_pack_find(const memory_pack_list *packs, struct text name);
/* The pack, made if need be, and safe to change. */
struct memory_pack *memory_pack_edit(memory_pack_list *packs, struct text name,
                                     const struct ruleset *rules);
void memory_pack_remove(memory_pack_list *packs, struct text name, struct edits *edits);

/* Within limits.memory_pack_bytes, and a bound on their number. */
bool memory_packs_check_limits(const memory_pack_list *packs, struct error *error);

/* Where several origins give one address, the last in the order of keys is served. */
void memory_pack_put(struct memory_pack *pack, const struct memory_asset *asset,
                     struct edits *edits);
/* Only the type, key and kind of `asset` count. */
void memory_pack_delete(struct memory_pack *pack, const struct memory_asset *asset,
                        struct edits *edits);
/* Deletes what was generated from one key, which may uncover what others gave. */
void memory_pack_delete_origin(struct memory_pack *pack, struct text origin, struct edits *edits);
