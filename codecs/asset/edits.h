/* What a scan of the packs hands to a build: the difference from the scan before. At a cold start
 * everything is added. */
#pragma once

#include "codecs/asset/pack_order.h"
#include "codecs/asset/source.h"
#include "codecs/game/document.h"

/* Holds a reference to everything in it. */
struct edits {
    source_list added;
    source_list retired; /* Sources that were replaced or have gone, even some that were added. */
    /* Paths under Common/, once for each pack that gained or lost one. */
    string_list files_added;
    string_list files_removed;
    string_list files_changed; /* Or perhaps only touched. */
    document_list documents_added;
    document_list documents_retired; /* Likewise even some that were added. */
    /* These two are complete, not differences. */
    const struct pack_order *packs;
    problem_list problems; /* Of packs and folders. A source has its own. */
};

void edits_clear(struct edits *edits);
