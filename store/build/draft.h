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

/* They come out in load order of stores and then by folded key. `by_file` gets a borrowed copy in
 * about the order of their files, which is that of their sources in memory. */
void drafts_open(draft_list *drafts, draft_list *by_file, const struct registry *live,
                 const struct edits *edits, const struct patch_changes *patches,
                 struct registry *next);
/* Copies them, in load order of stores and then by folded key. Only one list is to be cleared. */
void drafts_sort(draft_list *sorted, const draft_list *drafts, const struct ruleset *rules);
void drafts_clear(draft_list *drafts);

/* The lowest layer of the draft so many places on, or NULL. */
static inline const struct layer *drafts_layer_ahead(const draft_list *drafts,
                                                     const struct draft *draft, size_t places)
{
    bool is_there = (size_t)(draft - drafts->items) + places < drafts->count;
    return is_there && draft[places].entry->layer_count ? draft[places].entry->layers : NULL;
}

/* For a walk that is at `draft`. Fetches an entry that it will reach in twice PREFETCH_AHEAD turns,
 * and the second also a nearer one's definition and the start of its value. */
void drafts_prefetch_entry(const draft_list *drafts, const struct draft *draft);
void drafts_prefetch_values(const draft_list *drafts, const struct draft *draft,
                            size_t value_bytes);
