#include "server/reload/load.h"

#include "server/reload/state.h"

static bool was_cancelled(struct load *load)
{
    return load->scan.cancelled && atomic_load(load->scan.cancelled) &&
           !error_set(&load->error, "the daemon is stopping");
}

bool load_run(struct load *load)
{
    struct edits edits = { 0 };
    load->inventory = scan_packs(&load->scan, &edits);
    bool ok = !was_cancelled(load);
    if (ok)
        load->changes = change_set_build(load->live, &edits);
    edits_clear(&edits);
    /* Before the commit, because a client keeps any index that it has seen. */
    return ok && (!load->state || state_save_indexes(load->state, load->changes, &load->error));
}

void load_clear(struct load *load)
{
    shared_unref(load->inventory);
    shared_unref(load->changes);
    error_clear(&load->error);
}

const struct registry *load_offline(const struct config *config)
{
    struct load load = { .scan = { .rules = config->rules, .settings = &config->packs },
                         .live = registry_new(config->rules) };
    load_run(&load);
    const struct registry *registry = shared_ref(load.changes->next);
    shared_unref(load.live);
    load_clear(&load);
    return registry;
}
