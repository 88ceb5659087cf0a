/* The stage of a build before drafting: patches again each target that the edits can affect. */
#pragma once

#include "store/registry.h"

/* What the rest of the build has to know. Holds a reference to everything in it. */
struct patch_changes {
    source_list added; /* Results. */
    source_list retired;
    LIST(const struct asset_id *) targets; /* Whose patches may have come to something else. */
    document_list documents;               /* Results outside the stores, old and new. */
};

/* `next` already has its packs and documents. Adds to `problems` all that no layer will hold. */
void patches_update(struct patch_changes *changes, const struct registry *live,
                    struct registry *next, const struct edits *edits, problem_list *problems);
void patch_changes_clear(struct patch_changes *changes);
