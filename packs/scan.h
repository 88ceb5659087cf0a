/* A scan compares the packs on disk with the inventory that the last one left. It gives the edits
 * between them and a new inventory, and leaves the old one as it was: if the edits are never
 * committed, the next scan finds them again. */
#pragma once

#include "codecs/edits.h"
#include "codecs/pack_settings.h"

struct watcher;

struct inventory {
    struct shared shared;
    const struct ruleset *rules;
    struct table packs; /* Loaded or not. */
    source_list builtins;
};

struct scan_request {
    const struct ruleset *rules;
    const struct pack_settings *settings;
    const struct inventory *previous; /* NULL at a cold start. */
    /* Where to look inside the packs, as in hints.h, or NULL for everywhere. Packs that come, go or
     * are replaced are found either way. */
    const struct table *hints;
    struct watcher *watcher;      /* If given, is told of each folder before that is read. */
    const atomic_bool *cancelled; /* If given and set, the scan ends early with nonsense. */
};

struct inventory *scan_packs(const struct scan_request *request, struct edits *edits);
