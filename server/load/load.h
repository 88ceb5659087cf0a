/* One pass along the way in: configure, scan, build, generate, gate, save. A cold start is a load
 * from nothing, a plugin's write or a rollback is a load with a request, and `check` and `dump` are
 * a load without a state. It runs on any thread, and changes nothing that is being served. */
#pragma once

#include "packs/disk/file_changes.h"
#include "server/load/generation.h"
#include "server/load/hold.h"
#include "server/load/hook.h"
#include "server/load/request.h"
#include "server/state/recorder.h"
#include "store/build/change_set.h"

struct state;

/* A generation of the history that a load is to serve again. */
struct recall {
    uint64_t generation;
    part_list parts;
    const struct config *config; /* With its rules. */
    const struct registry *base; /* What was served, under those. */
    struct edits edits;          /* That lead to it from nothing. */
    bool is_restored;
    const struct hold *former_hold;   /* The load's own, which another has then replaced. */
    const struct change_set *changes; /* Of a rollback. */

    /* At a start. */
    struct resumption resumption;
    struct error failure;         /* Of reading the parts. */
    const struct registry *empty; /* What the load began with. */
    bool has_dropped;
    bool is_exact;
};

struct load {
    struct generation live;      /* The tip. */
    const struct hold *hold;     /* NULL if that is served. */
    struct load_request request; /* Borrows its texts. Left empty, it only rescans. */
    /* Each of these may be NULL. */
    const struct config_request *command_line; /* With it, the configuration file is read again. */
    struct state *state;
    struct recorder *recorder;
    struct watcher *watcher;
    const atomic_bool *cancelled;
    atomic_size_t *files_read;
    const struct table *hints;     /* Where to look. Without them, everywhere. */
    const struct buffers *buffers; /* Read in place of the files that they name. */
    hook_list hooks;
    /* At a daemon's start, once its settings and the history's head are known. */
    void (*before_first_scan)(void *context, const struct load *load);
    void *context;

    /* As it goes. */
    struct generation next;
    struct inventory *inventory; /* next.inventory, while it may still be changed. */
    const struct registry *base; /* What is served, under the next rules. */
    struct problem *config_problem;
    struct edits edits;
    bool stores_changed;
    bool ends_rollback;
    size_t second_looks;
    struct table commands; /* As in struct causes. */
    struct recall recall;
    file_change_list files; /* What a write has done to the disk. It is undone if the load fails. */

    /* To be committed only if load_run returns true. */
    const struct change_set *changes; /* From what is served to the next tip. */
    /* To what is served next. That is the same, unless there is a next hold, and then mostly NULL.
     */
    const struct change_set *committed;
    const struct hold *next_hold;
    struct buffer answer; /* JSON, from a dry run's action that has its own. */
    struct error refusal; /* For the one who asked, though the load is committed. */
    bool found_edits;     /* On disk. */
    bool was_spoilt;      /* A write began where the scan was reading, so it must be done again. */
    bool was_refused;     /* The request was at fault, and not the system. */
    struct error error;
};

bool load_run(struct load *load);
void load_clear(struct load *load);
/* After a dry run that looked everywhere: whether the disk has anything that no load has taken. */
bool load_shows_edits(const struct load *load);

static inline bool load_is_start(const struct load *load)
{
    return !load->live.inventory;
}

static inline bool load_is_gated(const struct load *load)
{
    return load->next.config->commit != COMMIT_AUTO;
}

/* The one that the served registry has its rules from. */
static inline const struct config *load_served_config(const struct load *load)
{
    return load->hold ? load->hold->served_config : load->live.config;
}

static inline const struct registry *load_served(const struct load *load)
{
    return load->hold ? load->hold->served : load->live.registry;
}

/* These two are of the time before a recalled generation took the place of what was served. */
static inline const struct hold *load_hold_before(const struct load *load)
{
    return load->recall.is_restored ? load->recall.former_hold : load->hold;
}

static inline const struct registry *load_served_before(const struct load *load)
{
    return load_hold_before(load) ? load_hold_before(load)->served : load->live.registry;
}
