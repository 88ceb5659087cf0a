/* The files that patches work on, as they are once a build's edits have been made. */
#pragma once

#include "store/patches/patchwork.h"

struct patch_view {
    const struct registry *live;
    /* Its rules, packs, documents and patch files are the new ones. Its entries are not read. */
    const struct registry *next;
    source_list added;   /* Files of assets, sorted by id. */
    source_list retired; /* Sorted by address. */
};

/* Borrows the edits. A view of a finished registry needs only `live` and `next`. */
void patch_view_init(struct patch_view *view, const struct registry *live,
                     const struct registry *next, const struct edits *edits);
void patch_view_clear(struct patch_view *view);

bool patch_view_is_retired(const struct patch_view *view, const struct source *source);

/* What there is for one target. The first three are borrowed. */
struct patch_base {
    const struct source *source; /* The file that wins its key. */
    const struct source *good;   /* The same, or while that is broken its last good form. */
    const struct document *document;
    struct json_file *text; /* NULL if its content is unknown. */
    bool exists;
    LIST(const char *) paths; /* Of each file for it, lowest first. */
};

struct patch_base patch_base_find(const struct patch_view *view, const struct asset_id *id);
void patch_base_clear(struct patch_base *base);
