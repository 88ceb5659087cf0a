/* One pass along the way in: configure, scan, build, generate, save new indexes. A cold start is a
 * load from nothing, a plugin's write is a load with an operation, and `check` and `dump` are a
 * load without a state. It runs on any thread, and changes nothing that is being served. */
#pragma once

#include "server/load/hook.h"
#include "server/load/runtime.h"
#include "store/build/change_set.h"

struct load;
struct state;

/* All that a commit replaces. It holds references. */
struct generation {
    const struct config *config;
    const struct runtime *runtime;
    const struct inventory *inventory; /* NULL before the first commit. */
    const struct registry *registry;
};

/* Before the first load. Takes over the reference to `empty`. */
struct generation generation_new(const struct config *config, const struct registry *empty);
struct generation generation_share(const struct generation *generation);
void generation_clear(struct generation *generation);

/* What a plugin asks of a load. Either step may be NULL, and either may refuse, by returning false
 * with the load's error set to the reply. */
struct operation {
    bool (*before_scan)(struct load *load);
    bool (*after_scan)(struct load *load);
    bool is_dry_run;
    bool trusts_last_scan; /* A dry run looks at every file, unless it has to be quick. */
};

struct load {
    struct generation live;
    /* Each of these may be NULL. */
    const struct config_request *command_line; /* With it, the configuration file is read again. */
    struct state *state;
    struct watcher *watcher;
    const atomic_bool *cancelled;
    atomic_size_t *files_read;
    const struct table *hints;
    const struct operation *operation;
    const struct text *arguments; /* The operation's. */
    size_t argument_count;
    struct text token_name; /* Of the confined token that asks, or none. */
    hook_list hooks;

    /* As it goes. */
    struct generation next;
    struct inventory *inventory; /* next.inventory, while it may still be changed. */
    const struct registry *base; /* The live registry, under the next rules. */
    struct problem *config_problem;
    struct edits edits;
    bool stores_changed;

    /* To be committed only if load_run returns true. */
    const struct change_set *changes;
    bool found_edits; /* On disk. */
    bool was_refused;
    struct error error;
};

bool load_run(struct load *load);
void load_clear(struct load *load);

/* For operations and generators. Each adds to what the load has so far. */
void load_scan(struct load *load, const struct table *hints);
void load_build(struct load *load);
struct runtime *load_edit_runtime(struct load *load);
