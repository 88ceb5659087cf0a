#include "server/state/backups.h"

#include "packs/disk/files.h"
#include "server/state/database.h"

static char *backup_path(const struct backups *backups, const char *id, size_t age)
{
    return xformat("%s/ledger-%.8s.%zu.db", backups->folder, id, age);
}

bool backups_are_current(const struct backups *backups, const char *id, const char *ledger_path)
{
    struct file_status backup;
    struct file_status ledger;
    char *newest = backup_path(backups, id, 1);
    bool is_current = path_kind(backups->folder, LINKS_NOT_FOLLOWED) == PATH_FOLDER &&
                      path_status(newest, LINKS_NOT_FOLLOWED, &backup) == 0 &&
                      path_status(ledger_path, LINKS_NOT_FOLLOWED, &ledger) == 0 &&
                      backup.kind == PATH_FILE && backup.modified_ns >= ledger.modified_ns;
    free(newest);
    return is_current;
}

static bool rotate_in(const struct backups *backups, const char *id, const char *copy,
                      struct error *error)
{
    char *older = backup_path(backups, id, backups->count);
    for (size_t age = backups->count - 1; age; age--) {
        char *newer = backup_path(backups, id, age);
        file_rename(newer, older);
        string_replace(&older, newer);
    }
    bool ok = database_move(copy, older, error);
    free(older);
    return ok;
}

bool backups_add(const struct backups *backups, struct ledger *ledger, struct error *error)
{
    if (!state_check_kind(backups->folder, PATH_FOLDER, error) ||
        !folders_make(backups->folder, error))
        return false;
    char *copy = xformat("%s/ledger.new", backups->folder);
    database_remove(copy);
    bool ok = database_check_files(copy, error) && ledger_copy(ledger, copy, error) &&
              rotate_in(backups, ledger_id(ledger), copy, error);
    database_remove(copy);
    free(copy);
    return ok;
}

struct ledger *backups_open_newest(const struct backups *backups, const char *id,
                                   bool must_be_whole, char **path)
{
    if (path_kind(backups->folder, LINKS_NOT_FOLLOWED) != PATH_FOLDER)
        return NULL;
    struct error ignored = { 0 };
    struct ledger *backup = NULL;
    /* One more, since some are left where no more are to be made. */
    for (size_t age = 1; !backup && age <= backups->count + 1; age++) {
        string_replace(path, backup_path(backups, id, age));
        backup = database_open_ledger(*path, &ignored);
        if (backup && (strcmp(ledger_id(backup), id) != 0 ||
                       (must_be_whole && !ledger_check(backup, &ignored)))) {
            ledger_close(backup);
            backup = NULL;
        }
    }
    error_clear(&ignored);
    return backup;
}
