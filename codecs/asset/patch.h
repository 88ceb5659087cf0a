/* Applies a patch, in the format of the Hytale plugin Patchly, to a resolved value.
 *
 *     value   {"Hard":1,"Drops":["Rock"],"Old":true}
 *     patch   {"Hard?":5,"Drops+":["Gem"],"Old":null}
 *     result  {"Hard":1,"Drops":["Rock","Gem"]}
 */
#pragma once

#include "codecs/asset/edits.h"
#include "codecs/asset/merge.h"

struct value_to_patch {
    struct text value;
    /* Whether the patched layer has an inline asset that this child of the patch can go on to. */
    bool (*has_inline)(const void *context, const struct definition *child);
    const void *context;
};

/* Leaves the value and its mentions in `merge`. */
void patch_run(struct merge *merge, const struct definition *patch,
               const struct value_to_patch *target);

/* For the child that a patch has in a `generates` field: the asset made of the patched object. */
void patch_regenerate(struct merge *merge, const struct definition *child,
                      struct text patched_container);

/* The first clause of the patch's $Requires that the packs do not meet, as JSON. None if all are
 * met. */
struct text patch_unmet_clause(struct text body, const struct pack_order *packs);

/* The same for any clauses: one string or a list of them, each with commas for "or" and a minus for
 * "not". */
struct text clauses_find_unmet(struct text clauses,
                               bool (*holds)(struct text term, const void *context),
                               const void *context);

/* Whether a pack or a plugin meets "Group:Name" or "Group:Name:range". */
bool packs_have(const struct pack_order *packs, struct text name, bool takes_bad_range);
