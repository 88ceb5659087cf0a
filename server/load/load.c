#include "server/load/load.h"

#include "codecs/base/parallel.h"
#include "packs/disk/files.h"
#include "server/load/generate.h"
#include "server/load/reconfigure.h"
#include "server/load/stages.h"
#include "server/state/state.h"

static const struct action {
    load_step *before_scan;
    load_step *after_scan;
} actions[LOAD_ACTION_COUNT] = {
    [LOAD_PUT_ASSET] = { .after_scan = put_asset },
    [LOAD_DELETE_ASSET] = { .after_scan = delete_asset },
    [LOAD_FILL_PACK] = { .after_scan = fill_pack },
    [LOAD_SET_FIELD] = { .after_scan = set_asset_field },
    [LOAD_REVERT_ASSET] = { .after_scan = revert_asset },
    [LOAD_SAVE_ASSET] = { .after_scan = save_asset },
    [LOAD_ADD_PACK] = { .after_scan = add_pack },
    [LOAD_CREATE_PACK] = { .after_scan = create_pack },
    [LOAD_REMOVE_PACK] = { .after_scan = remove_pack },
    [LOAD_REGISTER_STORE] = { .before_scan = register_store },
    [LOAD_UNREGISTER_STORE] = { .before_scan = unregister_store },
    [LOAD_WITH_PACK] = { .before_scan = try_with_pack },
    [LOAD_WITHOUT_PACK] = { .before_scan = try_without_disk_pack,
                            .after_scan = try_without_memory_pack },
};

static bool take_step(struct load *load, load_step *step)
{
    load->was_refused = step && !step(load);
    return !load->was_refused;
}

static void scan_where_hinted(void *context)
{
    struct load *load = context;
    load_scan(load, load->hints);
}

static void make_base(void *context)
{
    struct load *load = context;
    struct registry *base = registry_copy(load->live.registry, load->next.config->rules);
    load->base = base;
    if (load->state)
        state_load_indexes(load->state, base, &load->error);
}

/* At the start and under new rules, the ledger is read meanwhile. */
static bool scan_and_choose_base(struct load *load)
{
    static parallel_task *const both[] = { scan_where_hinted, make_base };
    if (load->live.inventory && load->next.config->rules == load->live.registry->rules) {
        load->base = shared_ref(load->live.registry);
        scan_where_hinted(load);
    } else {
        parallel_run(both, COUNT_OF(both), SIZE_MAX, load);
    }
    return !load->error.message;
}

static bool may_go_on(struct load *load)
{
    return !load->cancelled || !atomic_load(load->cancelled) ||
           error_set(&load->error, "the load was cancelled");
}

static bool take_steps(struct load *load)
{
    const struct action *action = &actions[load->request.action];
    const struct edits *edits = &load->edits;
    load->next = generation_share(&load->live);
    /* A load that fails is tried again, but a file that cannot be read waits for its next edit. */
    if (load->state && !descriptors_check(&load->error))
        return false;
    if (!take_step(load, action->before_scan) || !take_step(load, reconfigure) ||
        !scan_and_choose_base(load))
        return false;
    load->found_edits =
        !load->stores_changed && (edits->added.count || edits->retired.count ||
                                  edits->files_added.count || edits->files_removed.count ||
                                  edits->documents_added.count || edits->documents_retired.count);
    if (!may_go_on(load) || !take_step(load, action->after_scan))
        return false;
    load_build(load);
    if (load->request.is_dry_run)
        return true;
    generate(load);
    /* Before the commit, because a client keeps any index that it has seen. */
    return may_go_on(load) &&
           (!load->state || state_save_indexes(load->state, load->changes, &load->error));
}

bool load_run(struct load *load)
{
    bool ok = take_steps(load);
    if (ok)
        file_changes_keep(&load->files);
    else
        file_changes_undo(&load->files, &load->error);
    return ok;
}

void load_clear(struct load *load)
{
    generation_clear(&load->live);
    generation_clear(&load->next);
    shared_list_clear(&load->hooks);
    shared_unref(load->base);
    shared_unref(load->config_problem);
    edits_clear(&load->edits);
    shared_unref(load->changes);
    error_clear(&load->error);
}
