#include "server/state/state.h"

#include "packs/disk/files.h"
#include "packs/disk/folder.h"
#include "server/os/lock.h"
#include "server/os/log.h"

#include <errno.h>
#include <uv.h>

struct state {
    char *folder;
    char *ledger_path;
    char *backup_folder;
    size_t backup_count;
    struct lock *lock;
    bool has_failed_save; /* Only loads use it, and one runs at a time. */
    uv_mutex_t turn;      /* For the rest. */
    struct ledger *ledger;
    bool is_checked;
    bool needs_backup;
};

static bool take_lock(struct state *state, struct error *error)
{
    char *path = xformat("%s/lock", state->folder);
    char *holder = NULL;
    state->lock = lock_take(path, &holder, error);
    if (holder)
        error_set(
            error,
            "the state folder %s is locked: another assetd (process %s) is already running on "
            "it; stop that one, or give this one its own --state",
            state->folder, holder);
    free(holder);
    free(path);
    return state->lock != NULL;
}

static void remove_database(const char *path)
{
    char *journal = xformat("%s-journal", path);
    file_remove(journal);
    file_remove(path);
    free(journal);
}

static bool move_durably(const char *from, const char *to, const char *folder, struct error *error)
{
    int failure = file_rename(from, to);
    if (failure)
        return error_set(error, "cannot create %s: %s", to, errno_text(failure));
    struct folder *opened;
    if (folder_open(folder, &opened) == 0)
        folder_sync(opened);
    folder_close(opened);
    return true;
}

/* Under another name first, so that an empty or partial ledger.db is always damage. */
static bool create_ledger(const struct state *state, const char *id, struct error *error)
{
    char *draft = xformat("%s.new", state->ledger_path);
    remove_database(draft);
    remove_database(state->ledger_path);
    bool ok = ledger_create(draft, id, error) &&
              move_durably(draft, state->ledger_path, state->folder, error);
    free(draft);
    return ok;
}

/* Named after the ledger, so that a new ledger never rotates a lost one's backups away. */
static char *backup_path(const struct state *state, size_t age)
{
    return xformat("%s/ledger-%.8s.%zu.db", state->backup_folder, ledger_id(state->ledger), age);
}

static bool backup_is_current(const struct state *state)
{
    struct file_status backup;
    struct file_status ledger;
    char *newest = backup_path(state, 1);
    bool is_current = path_status(newest, LINKS_FOLLOWED, &backup) == 0 &&
                      path_status(state->ledger_path, LINKS_FOLLOWED, &ledger) == 0 &&
                      backup.modified_ns >= ledger.modified_ns;
    free(newest);
    return is_current;
}

static bool point_to_backups(const struct state *state, struct error *error)
{
    return error_set(error, "%s; nothing was renumbered; look for a backup in %s", error->message,
                     state->backup_folder);
}

static bool open_ledger(struct state *state, const char *expected_id, const char *new_id,
                        struct error *error)
{
    struct file_status status;
    bool is_new = path_status(state->ledger_path, LINKS_NOT_FOLLOWED, &status) == ENOENT;
    if (is_new && expected_id && !text_is(text_of(new_id), expected_id))
        return error_set(
            error, "the index ledger %s is missing, but ledger_id expects %s; restore it from %s",
            state->ledger_path, expected_id, state->backup_folder);
    if (is_new && !create_ledger(state, new_id, error))
        return false;
    state->ledger = ledger_open(state->ledger_path, error);
    if (!state->ledger)
        return point_to_backups(state, error);
    const char *id = ledger_id(state->ledger);
    if (expected_id && !text_is(text_of(id), expected_id))
        return error_set(error, "the index ledger %s has the id %s, but ledger_id expects %s",
                         state->ledger_path, id, expected_id);
    if (is_new && !new_id)
        log_line(
            "warning: CREATED A NEW INDEX LEDGER at %s, so numbers start from 0. Worlds saved with "
            "another ledger need that one back. To guard this one, set ledger_id: %s",
            state->ledger_path, id);
    state->needs_backup = !backup_is_current(state);
    return true;
}

char *state_ledger_path(const struct config *config)
{
    return xformat("%s/ledger.db", config->state);
}

struct state *state_open(const struct config *config, const char *new_id, struct error *error)
{
    struct state *state = xcalloc(1, sizeof *state);
    state->folder = xstrdup(config->state);
    state->ledger_path = state_ledger_path(config);
    state->backup_folder = xformat("%s/backups", config->state);
    state->backup_count = config->ledger_backups;
    uv_mutex_init(&state->turn);
    if (folders_make(state->folder, error) && take_lock(state, error) &&
        open_ledger(state, config->ledger_id, new_id, error))
        return state;
    state_close(state);
    return NULL;
}

void state_close(struct state *state)
{
    if (!state)
        return;
    ledger_close(state->ledger);
    lock_release(state->lock);
    uv_mutex_destroy(&state->turn);
    free(state->folder);
    free(state->ledger_path);
    free(state->backup_folder);
    free(state);
}

const char *state_ledger_id(const struct state *state)
{
    return ledger_id(state->ledger);
}

bool state_check(struct state *state, struct error *error)
{
    uv_mutex_lock(&state->turn);
    bool ok = state->is_checked = state->is_checked || ledger_check(state->ledger, error);
    uv_mutex_unlock(&state->turn);
    return ok || point_to_backups(state, error);
}

bool state_load_indexes(struct state *state, struct registry *registry, struct error *error)
{
    if (!state_check(state, error))
        return false;
    uv_mutex_lock(&state->turn);
    bool ok = ledger_load(state->ledger, registry, error);
    uv_mutex_unlock(&state->turn);
    return ok;
}

/* It may fail again: an edit that needs no number lands on a broken disk too. */
static void try_to_undo_failed_save(struct state *state)
{
    struct error ignored = { 0 };
    uv_mutex_lock(&state->turn);
    state->has_failed_save = !ledger_undo_failed_save(state->ledger, &ignored);
    uv_mutex_unlock(&state->turn);
    error_clear(&ignored);
}

bool state_save_indexes(struct state *state, const struct change_set *changes, struct error *error)
{
    if (!changes->new_indexes.count && !changes->renamed_indexes.count) {
        if (state->has_failed_save)
            try_to_undo_failed_save(state);
        return true;
    }
    uv_mutex_lock(&state->turn);
    bool ok = ledger_save(state->ledger, changes, error);
    state->needs_backup = state->needs_backup || ok;
    state->has_failed_save = !ok;
    uv_mutex_unlock(&state->turn);
    return ok;
}

bool state_import(struct state *state, const struct ledger_text *text, const struct ruleset *rules,
                  struct import_result *result, struct error *error)
{
    uv_mutex_lock(&state->turn);
    bool ok = ledger_import(state->ledger, text, rules, result, error);
    state->needs_backup = state->needs_backup || result->added;
    uv_mutex_unlock(&state->turn);
    return ok;
}

static bool rotate_in(const struct state *state, const char *copy, struct error *error)
{
    char *older = backup_path(state, state->backup_count);
    for (size_t age = state->backup_count - 1; age; age--) {
        char *newer = backup_path(state, age);
        file_rename(newer, older);
        string_replace(&older, newer);
    }
    bool ok = move_durably(copy, older, state->backup_folder, error);
    free(older);
    return ok;
}

void state_back_up(struct state *state)
{
    uv_mutex_lock(&state->turn);
    /* A damaged ledger must not rotate a good backup away. */
    if (state->is_checked && state->needs_backup && state->backup_count) {
        struct error error = { 0 };
        char *copy = xformat("%s/ledger.new", state->backup_folder);
        remove_database(copy);
        if (!folders_make(state->backup_folder, &error) ||
            !ledger_copy(state->ledger, copy, &error) || !rotate_in(state, copy, &error))
            log_line("warning: the ledger was not backed up: %s", error.message);
        state->needs_backup = false;
        remove_database(copy);
        free(copy);
        error_clear(&error);
    }
    uv_mutex_unlock(&state->turn);
}
