#include "server/state/state.h"

#include "packs/disk/files.h"
#include "server/os/lock.h"
#include "server/os/log.h"
#include "server/state/database.h"
#include "server/state/served.h"

#include <errno.h>
#include <uv.h>

struct state {
    char *folder;
    char *ledger_path;
    struct backups backups;
    const struct ruleset *rules; /* Of the start. */
    struct lock *lock;
    /* Only loads change these two, and one runs at a time. */
    struct served served;
    bool has_failed_save;
    uv_mutex_t turn; /* For the rest. */
    struct ledger *ledger;
    bool is_whole;
    bool is_newest;
    bool needs_backup;
    /* The file, and the sum of the numberings' digests, when the two last agreed. */
    struct stamp agreed_stamp;
    uint64_t agreed_digest;
};

static char *lock_path(const char *folder)
{
    return xformat("%s/lock", folder);
}

bool state_is_in_use(const struct config *config)
{
    char *path = lock_path(config->state);
    bool is_held = lock_is_held(path);
    free(path);
    return is_held;
}

static bool take_lock(struct state *state, struct error *error)
{
    char *path = lock_path(state->folder);
    char *holder = NULL;
    if (state_check_kind(path, PATH_FILE, error))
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

/* Under another name first, so that an empty or partial ledger.db is always damage. */
static bool create_ledger(const struct state *state, const char *id, struct error *error)
{
    char *draft = xformat("%s.new", state->ledger_path);
    database_remove(draft);
    database_remove(state->ledger_path);
    bool ok = database_check_files(draft, error) && ledger_create(draft, id, error) &&
              database_move(draft, state->ledger_path, error);
    free(draft);
    return ok;
}

static bool point_to_backups(const struct state *state, struct error *error)
{
    return error->kind != ERROR_LOCKED &&
           error_set(error, "%s; nothing was renumbered; look for a backup in %s", error->message,
                     state->backups.folder);
}

bool state_check_ledger_id(const char *path, const char *id, const char *expected_id,
                           struct error *error)
{
    return !expected_id || text_is(text_of(id), expected_id) ||
           error_set(error, "the index ledger %s has the id %s, but ledger_id expects %s", path, id,
                     expected_id);
}

static bool open_ledger(struct state *state, const char *expected_id, const char *new_id,
                        struct error *error)
{
    struct file_status status;
    bool is_new = path_status(state->ledger_path, LINKS_NOT_FOLLOWED, &status) == ENOENT;
    if (is_new && expected_id && !text_is(text_of(new_id), expected_id))
        return error_set(
            error, "the index ledger %s is missing, but ledger_id expects %s; restore it from %s",
            state->ledger_path, expected_id, state->backups.folder);
    if (is_new ? !create_ledger(state, new_id, error)
               : !database_check_files(state->ledger_path, error))
        return false;
    state->ledger = ledger_open(state->ledger_path, error);
    if (!state->ledger)
        return point_to_backups(state, error);
    const char *id = ledger_id(state->ledger);
    if (!state_check_ledger_id(state->ledger_path, id, expected_id, error))
        return false;
    if (is_new && !new_id)
        log_line(
            "warning: CREATED A NEW INDEX LEDGER at %s, so numbers start from 0. Worlds saved with "
            "another ledger need that one back. To guard this one, set ledger_id: %s",
            state->ledger_path, id);
    state->needs_backup = !backups_are_current(&state->backups, id, state->ledger_path);
    served_load(&state->served, state->folder, id);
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
    state->backups =
        (struct backups){ xformat("%s/backups", config->state), config->ledger_backups };
    state->rules = shared_ref(config->rules);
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
    free(state->backups.folder);
    shared_unref(state->rules);
    served_clear(&state->served);
    free(state);
}

const char *state_ledger_id(const struct state *state)
{
    return ledger_id(state->ledger);
}

bool state_check(struct state *state, struct error *error)
{
    uv_mutex_lock(&state->turn);
    bool ok = state->is_whole = state->is_whole || ledger_check(state->ledger, error);
    uv_mutex_unlock(&state->turn);
    return ok || point_to_backups(state, error);
}

bool state_check_age(struct state *state, struct error *error)
{
    uv_mutex_lock(&state->turn);
    bool ok = state->is_newest =
        state->is_newest ||
        served_check(&state->served, &state->backups, state->rules, state->ledger, error);
    uv_mutex_unlock(&state->turn);
    return ok;
}

bool state_load_indexes(struct state *state, struct registry *registry, struct error *error)
{
    bool ok = state_check(state, error) && state_check_age(state, error);
    uv_mutex_lock(&state->turn);
    ok = ok && ledger_load(state->ledger, registry, error);
    uv_mutex_unlock(&state->turn);
    return ok;
}

/* It may fail again: an edit that needs no number lands on a broken disk too. */
void state_undo_failed_save(struct state *state)
{
    struct error ignored = { 0 };
    if (!state->has_failed_save)
        return;
    uv_mutex_lock(&state->turn);
    state->has_failed_save = !ledger_undo_failed_save(state->ledger, &ignored);
    uv_mutex_unlock(&state->turn);
    error_clear(&ignored);
}

static bool write_ledger(struct state *state, const struct change_set *changes, struct error *error)
{
    uv_mutex_lock(&state->turn);
    bool ok = served_prepare(&state->served, state->ledger, changes, error) &&
              ledger_save(state->ledger, changes, error);
    state->needs_backup = state->needs_backup || ok;
    state->has_failed_save = !ok;
    uv_mutex_unlock(&state->turn);
    return ok;
}

bool state_save_indexes(struct state *state, const struct change_set *changes, struct error *error)
{
    if (changes->new_indexes.count || changes->renamed_indexes.count) {
        if (!write_ledger(state, changes, error))
            return false;
    } else {
        state_undo_failed_save(state);
    }
    /* The ledger may still have the names of a save that failed. */
    if (!state->has_failed_save)
        served_record(&state->served, changes->next);
    return true;
}

/* On a connection of its own, since the other may remember pages that the file no longer has. */
static bool file_has_numbers_of(const char *path, const struct registry *registry)
{
    struct error error = { 0 };
    struct table tally = { 0 };
    struct ledger *ledger = database_open_ledger(path, &error);
    bool ok = ledger && ledger_check(ledger, &error) && ledger_tally(ledger, &tally, &error);
    list_each (type, &registry->rules->load_order) {
        const struct numbering *numbering = &registry->stores[(*type)->number].numbering;
        uint64_t digest = 0;
        ok = ok && (!(*type)->indexed ||
                    (tally_row(&tally, (*type)->item.name)->count == numbering->count &&
                     ledger_digest(ledger, (*type)->item.name, numbering->count, &digest, &error) &&
                     digest == numbering->digest));
    }
    ledger_close(ledger);
    table_clear(&tally);
    error_clear(&error);
    return ok;
}

bool state_has_numbers_of(struct state *state, const struct registry *registry)
{
    struct file_status status;
    uint64_t digest = 0;
    list_each (type, &registry->rules->load_order)
        if ((*type)->indexed)
            digest += (*type)->item.hash + registry->stores[(*type)->number].numbering.digest;
    uv_mutex_lock(&state->turn);
    bool ok = path_status(state->ledger_path, LINKS_NOT_FOLLOWED, &status) == 0;
    struct stamp stamp = stamp_of(&status);
    ok = ok && ((stamps_equal(state->agreed_stamp, stamp) && state->agreed_digest == digest) ||
                file_has_numbers_of(state->ledger_path, registry));
    state->agreed_stamp = ok ? stamp : (struct stamp){ 0 };
    state->agreed_digest = digest;
    uv_mutex_unlock(&state->turn);
    return ok;
}

void state_list_files(const struct state *state, string_list *out)
{
    list_add(out, xstrdup(state->ledger_path));
    list_add(out, xstrdup(state->served.path));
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

void state_back_up(struct state *state)
{
    uv_mutex_lock(&state->turn);
    /* A damaged or older ledger must not rotate a good backup away, and no backup may have numbers
     * that are about to be taken back. */
    if (state->is_whole && state->is_newest && !state->has_failed_save && state->needs_backup &&
        state->backups.count) {
        struct error error = { 0 };
        if (!backups_add(&state->backups, state->ledger, &error))
            log_line("warning: the ledger was not backed up: %s", error.message);
        state->needs_backup = false;
        error_clear(&error);
    }
    uv_mutex_unlock(&state->turn);
}
