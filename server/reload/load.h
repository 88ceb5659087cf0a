/* One pass along the way in: scan, build, save new indexes. A cold start is a load from nothing,
 * and `check` and `dump` are one without a state. It runs on any thread, and changes nothing but
 * the ledger. */
#pragma once

#include "config/config.h"
#include "packs/scan.h"
#include "store/change_set.h"

struct state;

struct load {
    struct scan_request scan;
    const struct registry *live;
    struct state *state; /* May be NULL. */

    /* Results, to be committed only if load_run returns true. */
    const struct inventory *inventory;
    const struct change_set *changes;
    struct error error;
};

bool load_run(struct load *load);
void load_clear(struct load *load);

/* Everything in the packs, without saving anything. */
const struct registry *load_offline(const struct config *config);
