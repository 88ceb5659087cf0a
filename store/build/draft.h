/* The first stage of a build. It finds every key that the edits can affect, and gives each a new
 * entry in the next registry, with its layers in order and still to be resolved. */
#pragma once

#include "store/patches/stage.h"

struct draft {
    const struct asset_id *id; /* Borrowed from the edits or the live registry. */
    const struct entry *old;   /* In the live registry. May be NULL. */
    struct entry *entry;       /* Owned by the draft. */
    /* The definitions that the edits add, as a chain of additions. */
    uint32_t added_count;
    uint32_t last_added;
};

typedef LIST(struct draft) draft_list;

void drafts_open(draft_list *drafts, const struct registry *live, const struct edits *edits,
                 const struct patch_changes *patches, struct registry *next);
/* Copies them, in load order of stores and then by folded key. Only one list is to be cleared. */
void drafts_sort(draft_list *sorted, const draft_list *drafts, const struct ruleset *rules);
void drafts_clear(draft_list *drafts);
