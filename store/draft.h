/* The first stage of a build. It finds every key that the edits can affect, and gives each a new
 * entry in the next registry, with its layers in order and still to be resolved. */
#pragma once

#include "store/registry.h"

struct draft {
    struct item item;
    const struct asset_id *id;
    const struct entry *old; /* In the live registry. May be NULL. */
    struct entry *entry;     /* Owned by the draft. */
    LIST(const struct definition *) added;
};

typedef LIST(struct draft *) draft_list;

struct drafts {
    struct table by_id;
    draft_list list;
};

void drafts_open(struct drafts *drafts, const struct registry *live, const struct edits *edits,
                 struct registry *next);
void drafts_clear(struct drafts *drafts);
