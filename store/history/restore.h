/* Builds a generation again from its parts, last good values and all. */
#pragma once

#include "store/build/change_set.h"
#include "store/history/part.h"

struct restoration {
    const part_list *parts;
    bool (*read_content)(void *context, const struct part *part, struct buffer *out,
                         struct error *error);
    void *context;
    /* It gives the rules, the numbers and the ids of tags, and none of its assets. */
    const struct registry *base;
    const struct table *former_numbers; /* May be NULL. */
    /* The packs on disk now. One with the same name and file name is taken to have moved there. */
    const struct pack_order *present;
    /* Its additions are used again wherever they equal a part, which saves reading that. */
    const struct edits *at_hand;
    bool drops_transient; /* The packs that ended with the daemon. */

    /* Filled in. */
    struct edits *edits; /* May be NULL. Emptied, and given those that lead to it from nothing. */
    bool has_dropped;
    uint64_t files_checksum; /* Of the parts that its sources and documents have now. */
};

/* NULL if the parts are damaged, which is ERROR_INVALID, or cannot be read. */
struct registry *restore_registry(struct restoration *restoration, struct error *error);
/* Whether that registry has just the parts that it was restored from, apart from the settings. */
bool restoration_is_exact(const struct restoration *restoration, const struct registry *registry);
