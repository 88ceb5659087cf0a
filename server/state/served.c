#include "server/state/served.h"

#include "packs/disk/files.h"
#include "server/os/log.h"

#include <errno.h>

enum {
    MAX_FILE_BYTES = 16 << 20
};

void served_load(struct served *served, const char *folder, const char *id)
{
    struct buffer bytes = { 0 };
    served->path = xformat("%s/served-%.8s", folder, id);
    int failure = file_read_below(folder, text_last_step(text_of(served->path)), MAX_FILE_BYTES,
                                  false, &bytes);
    if (failure ? failure != ENOENT : !tally_parse(&served->tally, buffer_text(&bytes)))
        log_line("warning: %s cannot be read, so only the backups can show that the ledger is an "
                 "older copy",
                 served->path);
    buffer_clear(&bytes);
}

void served_clear(struct served *served)
{
    free(served->path);
    table_clear(&served->tally);
}

/* A backup may date from before a renaming. So its keys count only where the tally, which knows of
 * renamings, has no word, and no alias is about. */
static bool tally_backup(const struct served *served, const struct ruleset *rules,
                         const struct ledger *backup, bool is_kept_up, struct table *tally)
{
    struct error error = { 0 };
    bool ok = ledger_tally(backup, tally, &error);
    table_each (struct store_tally, row, tally) {
        const struct store_type *type = ruleset_find(rules, row->item.name);
        row->has_digest = is_kept_up && type && !type->aliases.count &&
                          !table_find_like(&served->tally, &row->item) &&
                          ledger_digest(backup, row->item.name, row->count, &row->digest, &error);
    }
    error_clear(&error);
    return ok;
}

static bool find_lack_by_backup(const struct served *served, const struct backups *backups,
                                const struct ruleset *rules, const struct ledger *ledger,
                                char **lack, struct error *error)
{
    bool ok = true;
    /* Reading a backup for damage takes long, so only one that speaks against the ledger is. */
    for (int is_thorough = 0; is_thorough <= (ok && *lack); is_thorough++) {
        char *path = NULL;
        struct table tally = { 0 };
        struct ledger *backup = backups_open_newest(backups, ledger_id(ledger), is_thorough, &path);
        string_replace(lack, NULL);
        if (backup && tally_backup(served, rules, backup, backups->count > 0, &tally))
            ok = ledger_find_lack(ledger, &tally, true, lack, error);
        ledger_close(backup);
        table_clear(&tally);
        free(path);
    }
    return ok;
}

static char *advise(const struct served *served, const struct backups *backups, const char *id)
{
    struct error error = { 0 };
    char *path = NULL;
    char *lack = NULL;
    struct ledger *backup = backups_open_newest(backups, id, true, &path);
    char *advice =
        backup && ledger_find_lack(backup, &served->tally, true, &lack, &error) && !lack
            ? xformat("copy the backup %s over it", path)
            : xstrdup("put a newer copy in its place, or `assetd index import` a newer export; no "
                      "backup here has all the numbers");
    ledger_close(backup);
    error_clear(&error);
    free(lack);
    free(path);
    return advice;
}

bool served_check(const struct served *served, const struct backups *backups,
                  const struct ruleset *rules, const struct ledger *ledger, struct error *error)
{
    char *lack = NULL;
    bool ok = ledger_find_lack(ledger, &served->tally, true, &lack, error) &&
              (lack || find_lack_by_backup(served, backups, rules, ledger, &lack, error));
    if (ok && lack) {
        char *advice = advise(served, backups, ledger_id(ledger));
        ok =
            error_set(error,
                      "%s: the index ledger is older than one that was in use here, or has parted "
                      "from it: %s. Nothing was renumbered. To go on, %s. Only if no saved world "
                      "has those numbers, move %s and %s away instead, and they are given out anew",
                      ledger_path(ledger), lack, advice, served->path, backups->folder);
        free(advice);
    }
    free(lack);
    return ok;
}

static bool save(struct served *served, struct error *error)
{
    struct buffer text = { 0 };
    tally_write(&text, &served->tally);
    served->is_unsaved = !file_write(served->path, buffer_text(&text), error);
    buffer_clear(&text);
    return !served->is_unsaved;
}

bool served_prepare(struct served *served, const struct ledger *ledger,
                    const struct change_set *changes, struct error *error)
{
    char *lack = NULL;
    bool ok =
        ledger_find_lack(ledger, &served->tally, false, &lack, error) &&
        (!lack || error_set(error,
                            "%s: the index ledger has been replaced by an older one: %s; stop "
                            "the daemon, and put the newest backup in its place",
                            ledger_path(ledger), lack));
    free(lack);
    if (!ok || !changes->renamed_indexes.count)
        return ok;
    /* After a crash, the ledger may have either name. */
    list_each (renamed, &changes->renamed_indexes)
        tally_row(&served->tally, changes->next->stores[(*renamed)->store].type->item.name)
            ->has_digest = false;
    return save(served, error) ||
           error_set(error, "cannot rename a key in the index ledger: %s", error->message);
}

void served_record(struct served *served, const struct registry *registry)
{
    bool has_changed = false;
    list_each (type, &registry->rules->load_order) {
        const struct numbering *numbering = &registry->stores[(*type)->number].numbering;
        if (!numbering->count)
            continue;
        struct store_tally *row = tally_row(&served->tally, (*type)->item.name);
        has_changed = has_changed || !row->has_digest || row->digest != numbering->digest;
        row->count = numbering->count;
        row->digest = numbering->digest;
        row->has_digest = true;
    }
    struct error error = { 0 };
    if ((has_changed || served->is_unsaved) && !save(served, &error) && has_changed)
        log_line("warning: %s; an older copy of the ledger may go unnoticed", error.message);
    error_clear(&error);
}
