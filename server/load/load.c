#include "server/load/load.h"

#include "codecs/base/parallel.h"
#include "packs/disk/files.h"
#include "packs/disk/watcher.h"
#include "server/load/gate.h"
#include "server/load/generate.h"
#include "server/load/lasting.h"
#include "server/load/recall.h"
#include "server/load/reconfigure.h"
#include "server/load/second_look.h"
#include "server/load/stages.h"

static const struct action {
    load_step *before_reconfiguring;
    load_step *before_scan;
    load_step *after_scan;
    load_step *after_build;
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
    [LOAD_FORGET_PACK] = { .after_scan = forget_pack },
    [LOAD_REGISTER_STORE] = { .before_reconfiguring = register_store },
    [LOAD_UNREGISTER_STORE] = { .before_reconfiguring = unregister_store },
    [LOAD_ROLLBACK] = { .before_scan = recall_requested, .after_build = recall_restore_requested },
    [LOAD_SAVE_FILE] = { .after_scan = save_file },
    [LOAD_RENAME] = { .before_reconfiguring = rename_asset },
    [LOAD_OPEN_FILE] = { .after_scan = open_file },
    [LOAD_TRY_FILE] = { .after_scan = try_file },
    [LOAD_COMPLETE] = { .after_scan = complete_in_file },
    [LOAD_PLAN_RENAME] = { .after_scan = plan_rename },
    [LOAD_WITH_PACK] = { .before_reconfiguring = try_with_pack },
    [LOAD_WITHOUT_PACK] = { .before_reconfiguring = try_without_disk_pack,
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

static void make_base(void *load)
{
    if (load_choose_base(load))
        recall_read_newest(load);
}

/* At the start and under new rules, the ledger and the history are read meanwhile. */
static bool scan_and_choose_base(struct load *load)
{
    static parallel_task *const both[] = { scan_where_hinted, make_base };
    bool reads_ledger = load_is_start(load) || load->next.config->rules != load_served(load)->rules;
    parallel_run(both, COUNT_OF(both), reads_ledger ? SIZE_MAX : 0, load);
    return !load->error.message;
}

static bool may_go_on(struct load *load)
{
    return !load->cancelled || !atomic_load(load->cancelled) ||
           error_set(&load->error, "the load was cancelled");
}

/* Notes who changed the sources of a list from `first` on: a command, or with NULL the disk. */
static void blame(struct load *load, const source_list *sources, size_t first, const char *command)
{
    for (size_t i = first; i < sources->count && (command || load->commands.count); i++) {
        struct item file = item_probe(text_of(sources->items[i]->file));
        if (command && file.name.data)
            table_set_pointer(&load->commands, file.name, (void *)command);
        else if (file.name.data)
            table_remove(&load->commands, &file);
    }
}

static bool act_after_scan(struct load *load, load_step *step)
{
    const struct edits *edits = &load->edits;
    const char *command = load->request.command;
    size_t added = edits->added.count;
    size_t retired = edits->retired.count;
    if (load->hold)
        load->commands = table_share(&load->hold->commands);
    if (load->stores_changed) {
        table_set_pointer(&load->commands, TEXT(""), (void *)command);
    } else {
        blame(load, &edits->added, 0, NULL);
        blame(load, &edits->retired, 0, NULL);
    }
    if (!take_step(load, step))
        return false;
    blame(load, &edits->added, added, command);
    blame(load, &edits->retired, retired, command);
    return true;
}

static void generate_and_blame(struct load *load)
{
    size_t added = load->edits.added.count;
    size_t retired = load->edits.retired.count;
    generate(load);
    blame(load, &load->edits.added, added, "GENERATE.REPLY");
    blame(load, &load->edits.retired, retired, "GENERATE.REPLY");
}

static bool take_steps(struct load *load)
{
    const struct action *action = &actions[load->request.action];
    bool resumes = load->recorder && load_is_start(load);
    load->next = generation_share(&load->live);
    /* A load that fails is tried again, but a file that cannot be read waits for its next edit. */
    if (load->state && !descriptors_check(&load->error))
        return false;
    if (!take_step(load, action->before_reconfiguring) || !take_step(load, reconfigure) ||
        !lasting_follow(load) || !take_step(load, action->before_scan) ||
        (resumes && !recall_newest(load)))
        return false;
    if (resumes && load->before_first_scan)
        load->before_first_scan(load->context, load);
    if (!scan_and_choose_base(load))
        return false;
    load->was_spoilt = watcher_is_scan_spoilt(load->watcher);
    if (load->was_spoilt)
        return error_set(&load->error, "a file was written while it was being read");
    load->found_edits = !load->stores_changed && load->request.action != LOAD_ROLLBACK &&
                        edits_have_news(&load->edits);
    if (!may_go_on(load) || (resumes && !recall_restore_newest(load)) ||
        !act_after_scan(load, action->after_scan))
        return false;
    if (!load->answer.length)
        load_build(load);
    if (load->request.is_dry_run)
        return true;
    if (!second_look_allows(load))
        return false;
    if (second_look_prepare(load))
        return take_steps(load);
    generate_and_blame(load);
    if (action->after_build) {
        if (!take_step(load, action->after_build))
            return false;
        load_build(load);
    }
    return may_go_on(load) && gate_conclude(load);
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

/* Not every edit changes a value: a file under Common/ does not, and nor do most settings. */
bool load_shows_edits(const struct load *load)
{
    const struct edits *edits = &load->edits;
    return (load->changes->is_visible && !hold_has_change(load->hold)) || edits->added.count ||
           edits->retired.count || edits->files_added.count || edits->files_removed.count ||
           edits->has_rewritten_file ||
           !text_equal(blob_text(load->next.config->yaml), blob_text(load->live.config->yaml));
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
    shared_unref(load->committed);
    shared_unref(load->hold);
    shared_unref(load->next_hold);
    table_clear(&load->commands);
    recall_clear(&load->recall);
    buffer_clear(&load->answer);
    error_clear(&load->refusal);
    error_clear(&load->error);
}
