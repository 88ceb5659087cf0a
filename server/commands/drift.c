#include "server/commands/drift.h"

#include "store/patches/patchwork.h"
#include "store/questions/report.h"

const char *const history_state_names[] = {
    [HISTORY_OK] = "ok", [HISTORY_WRITING] = "writing", [HISTORY_FAILING] = "failing"
};

static bool is_broken_config(const struct problem *problem)
{
    return problem->code == PROBLEM_CONFIG && problem->severity == SEVERITY_ERROR;
}

static size_t count_failed_files(const struct registry *registry)
{
    size_t count = 0;
    const char *last = NULL;
    /* They are in order of file. */
    list_each (problem, &registry->pack_problems) {
        if (!problem_keeps_file_from_loading(*problem) || is_broken_config(*problem))
            continue;
        count += !last || strcmp(last, (*problem)->file) != 0;
        last = (*problem)->file;
    }
    /* A patch outside the stores' folders has no layer to fail. */
    if (registry->patchwork)
        table_each (const struct patch_file, file, &registry->patchwork->files)
            count += file->document && file->failure;
    return count;
}

static enum history_state history_state_of(struct recorder *recorder)
{
    struct recorder_status status = recorder_status(recorder);
    enum history_state state = status.error        ? HISTORY_FAILING
                               : status.is_writing ? HISTORY_WRITING
                                                   : HISTORY_OK;
    free(status.error);
    return state;
}

struct drift drift_of(const struct services *services)
{
    const struct registry *registry = services->registry;
    const struct hold *hold = services->hold;
    struct drift drift = {
        .hold_reason = hold ? hold->reason : HOLD_NONE,
        .rolled_back_to = hold_rollback(hold),
        .stale_assets = registry->stale_count,
        .failed_assets = registry->failed_count,
        .failed_files = count_failed_files(registry),
        .has_failed_reload = reloader_status(services->reloader).last_error != NULL,
        .history = history_state_of(services->recorder),
    };
    list_each (pack, &registry->packs->packs)
        drift.stale_packs += (*pack)->is_stale;
    /* The settings in force are the tip's, even while its assets are held. */
    list_each (problem, hold ? &hold->edits.problems : &registry->pack_problems)
        drift.has_stale_config = drift.has_stale_config || is_broken_config(*problem);
    return drift;
}

void drift_list_gauges(gauge_list *gauges, const struct services *services)
{
    struct drift drift = drift_of(services);
    const struct gauge all[] = {
        { "held", "1 while a change is held.", drift.hold_reason != HOLD_NONE },
        { "rolled_back", "1 while a rollback is in force.", drift.rolled_back_to != 0 },
        { "rolled_back_to", "The generation that was rolled back to, or 0.", drift.rolled_back_to },
        { "stale_assets", "Assets that serve a last good value.", drift.stale_assets },
        { "stale_packs", "Packs that cannot be read, wholly or in part.", drift.stale_packs },
        { "stale_config", "1 while the configuration is broken, and the last good one is in force.",
          drift.has_stale_config },
        { "failed_assets", "Assets with a definition that fails to load.", drift.failed_assets },
        { "failed_files", "Packs, manifests and other files that fail to load.",
          drift.failed_files },
        { "reload_failing", "1 if the last reload could not be committed.",
          drift.has_failed_reload },
        { "history_failing", "1 while the history cannot be written.",
          drift.history == HISTORY_FAILING },
        { "snapshot_failing", "1 while the snapshot cannot be written.",
          keeper_status(services->keeper).error != NULL },
    };
    for (size_t i = 0; i < COUNT_OF(all); i++)
        list_add(gauges, all[i]);
}
