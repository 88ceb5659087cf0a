#include "server/load/gate.h"

#include "codecs/base/parallel.h"
#include "server/load/recall.h"
#include "server/load/stages.h"
#include "server/state/recorder.h"
#include "server/state/state.h"
#include "store/build/packing.h"

/* With nothing served before, there is nothing for a gate to protect. */
static bool is_first(const struct load *load)
{
    return load_is_start(load) && !load->hold;
}

static bool is_action(const struct load *load, enum load_action action)
{
    return load->request.action == action;
}

static uint64_t rollback_after(const struct load *load)
{
    return is_action(load, LOAD_RESUME) ? 0 : hold_rollback(load->hold);
}

/* `changes` is NULL where the registry is served already. */
static bool record(struct load *load, const struct registry *registry, const struct config *config,
                   const struct change_set *changes, bool is_required, struct error *error)
{
    const char *command = load->request.command;
    char *cause = is_action(load, LOAD_ROLLBACK)
                      ? xformat("%s %llu", command, (unsigned long long)rollback_after(load))
                      : xstrdup(load_is_start(load) ? "start"
                                : command           ? command
                                                    : "files");
    bool is_all_by_command = is_action(load, LOAD_ROLLBACK) || load->ends_rollback;
    struct recording recording = {
        .config = config,
        .registry = (struct registry *)registry,
        .changes = changes,
        .rolled_back_to = rollback_after(load),
        .cause = cause,
        .causes = { .before = load->hold ? load->hold->served : NULL,
                    .commands = &load->commands,
                    .command = is_all_by_command ? cause : NULL,
                    .settings_file = load->next.config->file },
        .is_rollback = is_action(load, LOAD_ROLLBACK),
        .is_gated = load_is_gated(load),
        .is_required = is_required,
    };
    bool ok = !load->recorder || recorder_write(load->recorder, &recording, error);
    free(cause);
    return ok;
}

/* Only a daemon keeps its sources for long. Generators have been shown them, on other threads. */
static void pack_texts(struct load *load)
{
    if (load->state && !load->hooks.count)
        pack_sources(&load->edits.to_pack, load->next.registry);
}

struct numbers {
    struct load *load;
    const struct change_set *changes;
    bool are_saved;
};

static void write_ledger(void *context)
{
    struct numbers *numbers = context;
    struct load *load = numbers->load;
    numbers->are_saved = state_save_indexes(load->state, numbers->changes, &load->error);
}

static void pack_meanwhile(void *context)
{
    struct load *load = ((struct numbers *)context)->load;
    if (is_first(load))
        pack_texts(load);
}

/* A first generation is packed before the recorder has it, which may write it on any thread. */
static bool save_numbers(struct load *load, const struct change_set *changes)
{
    static parallel_task *const both[] = { write_ledger, pack_meanwhile };
    struct numbers numbers = { .load = load, .changes = changes };
    parallel_run(both, COUNT_OF(both), is_first(load) ? load->edits.to_pack.count : 0, &numbers);
    return numbers.are_saved;
}

enum outcome {
    SAVED,
    NOT_RECORDED,
    NOT_NUMBERED,
};

/* Before the commit, because a client keeps any index that it has seen. A required record comes
 * first of all: a start gives a recorded generation the numbers that it lacks, but nothing could
 * take back those of one that stays held. */
static enum outcome save(struct load *load, const struct registry *registry,
                         const struct config *config, const struct change_set *changes,
                         bool must_record)
{
    struct error logged = { 0 };
    if (must_record && !record(load, registry, config, changes, true, &logged)) {
        error_clear(&load->refusal);
        load->refusal = logged;
        return NOT_RECORDED;
    }
    if (load->state && !changes)
        state_undo_failed_save(load->state);
    bool ok = !load->state || !changes || save_numbers(load, changes);
    if (must_record && load->recorder)
        recorder_conclude(load->recorder, ok);
    else if (ok)
        record(load, registry, config, changes, false, &logged);
    error_clear(&logged);
    return ok ? SAVED : NOT_NUMBERED;
}

static enum outcome let_through(struct load *load)
{
    bool must_record = load->ends_rollback ||
                       (load_is_gated(load) && load->changes->is_visible && !is_first(load));
    const struct change_set *changes =
        load_is_start(load)
            ? recall_start_with(load, load->changes->next, load->changes->is_visible)
            : shared_ref(load->changes);
    enum outcome outcome = save(load, changes->next, load->next.config, changes, must_record);
    if (outcome == SAVED)
        load->committed = shared_ref(changes);
    shared_unref(changes);
    return outcome;
}

static void make_hold(struct load *load, enum hold_reason reason, uint64_t rolled_back_to)
{
    const struct hold *old = load->hold;
    struct hold *hold = hold_new(load_served(load), load_served_config(load), rolled_back_to);
    load_list_edits(load, &hold->edits);
    hold->changes = shared_ref(load->changes);
    hold->commands = table_share(&load->commands);
    hold->reason = reason;
    if (rolled_back_to && (load_is_start(load) || is_action(load, LOAD_ROLLBACK)))
        hold->inexact_count = recorder_count_difference(load->recorder, rolled_back_to);
    else if (rolled_back_to && old)
        hold->inexact_count = old->inexact_count;
    hold->id = old && old->changes == load->changes
                   ? old->id
                   : change_id_of(load->changes, load->next.config);
    load->next_hold = hold;
}

/* What is served is new all the same after a start or a rollback. */
static enum outcome hold_back(struct load *load, enum hold_reason reason)
{
    const struct registry *served = load_served(load);
    const struct change_set *changes =
        load_is_start(load) ? recall_start_with(load, (struct registry *)served, false)
                            : shared_ref(load->recall.changes);
    enum outcome outcome = save(load, served, load_served_config(load), changes,
                                load->ends_rollback || is_action(load, LOAD_ROLLBACK));
    if (outcome == SAVED) {
        load->committed = shared_ref(changes);
        if (load_is_start(load))
            recall_renumber_tip(load);
        make_hold(load, reason, rollback_after(load));
    }
    shared_unref(changes);
    return outcome;
}

/* The load goes on even if not, so that the operator can review what is held now. */
static bool is_approved(struct load *load, enum hold_reason reason)
{
    struct text reviewed = load->request.expected_version;
    if (!is_action(load, LOAD_COMMIT))
        return false;
    if (hold_rollback(load->hold))
        return error_set_kind(&load->refusal, ERROR_CONFLICT,
                              "nothing was committed, because a rollback to generation %llu is in "
                              "force; end it with GENERATION.RESUME",
                              (unsigned long long)hold_rollback(load->hold));
    if (!reviewed.data)
        return true;
    struct change_id id = change_id_of(load->changes, load->next.config);
    if (load->changes->is_visible && text_is(reviewed, id.digits))
        return true;
    if (reason == HOLD_NONE)
        return error_set_kind(&load->refusal, ERROR_CONFLICT,
                              "the change %.*s is not held, and nor is any other",
                              TEXT_SHOWN(reviewed));
    return error_set_kind(&load->refusal, ERROR_CONFLICT,
                          "nothing was committed, because what is held is now %s, and not %.*s; "
                          "review it again with GENERATION.PENDING",
                          id.digits, TEXT_SHOWN(reviewed));
}

/* An operator's command that cannot be made to last is refused. Any other load is only held. */
static bool go_without_record(struct load *load)
{
    if (load->ends_rollback || is_action(load, LOAD_ROLLBACK)) {
        load->was_refused = true;
        return error_set(&load->error, "nothing was changed: %s", load->refusal.message);
    }
    if (is_action(load, LOAD_COMMIT))
        error_set(&load->refusal, "the change stays held: %s", load->refusal.message);
    else
        error_clear(&load->refusal);
    return hold_back(load, HOLD_HISTORY) == SAVED;
}

bool gate_conclude(struct load *load)
{
    load->ends_rollback = is_action(load, LOAD_RESUME) && hold_rollback(load->hold);
    bool is_rolled_back = rollback_after(load);
    enum hold_reason reason =
        is_first(load) ? HOLD_NONE
                       : hold_reason_for(load->changes, load->next.config->commit, is_rolled_back);
    bool passes = is_approved(load, reason) || (reason == HOLD_NONE && !is_rolled_back);
    enum outcome outcome = passes ? let_through(load) : hold_back(load, reason);
    bool ok = outcome == NOT_RECORDED ? go_without_record(load) : outcome == SAVED;
    if (ok)
        pack_texts(load);
    return ok;
}
