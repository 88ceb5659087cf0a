/* One pass along the way in: configure, scan, build, generate, save new indexes. A cold start is a
 * load from nothing, a plugin's write is a load with a request, and `check` and `dump` are a
 * load without a state. It runs on any thread, and changes nothing that is being served. */
#pragma once

#include "packs/disk/file_changes.h"
#include "server/load/generation.h"
#include "server/load/hook.h"
#include "server/load/request.h"
#include "store/build/change_set.h"

struct state;

struct load {
    struct generation live;
    struct load_request request; /* Borrows its texts. Left empty, it only rescans. */
    /* Each of these may be NULL. */
    const struct config_request *command_line; /* With it, the configuration file is read again. */
    struct state *state;
    struct watcher *watcher;
    const atomic_bool *cancelled;
    atomic_size_t *files_read;
    const struct table *hints;     /* Where to look. Without them, everywhere. */
    const struct buffers *buffers; /* Read in place of the files that they name. */
    hook_list hooks;

    /* As it goes. */
    struct generation next;
    struct inventory *inventory; /* next.inventory, while it may still be changed. */
    const struct registry *base; /* The live registry, under the next rules. */
    struct problem *config_problem;
    struct edits edits;
    bool stores_changed;
    file_change_list files; /* What a write has done to the disk. It is undone if the load fails. */

    /* To be committed only if load_run returns true. */
    const struct change_set *changes;
    bool found_edits; /* On disk. */
    bool was_refused; /* The request was at fault, and not the system. */
    struct error error;
};

bool load_run(struct load *load);
void load_clear(struct load *load);
