#include "server/state/database.h"

#include "packs/disk/files.h"
#include "packs/disk/folder.h"

#include <errno.h>

/* A journal ends with these bytes only if it names a super-journal, which SQLite deletes after a
 * rollback, wherever it lies. That takes a write to several databases, and we make none. */
#define SUPER_JOURNAL_END "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7"

enum {
    MAX_JOURNAL_BYTES = 1 << 30
};

static const char *const suffixes[] = { "-journal", "-wal", "-shm", "" };

static bool check_journal(const char *database, struct error *error)
{
    struct buffer bytes = { 0 };
    char *path = xformat("%s-journal", database);
    char *folder = path_outer_folder(path);
    int failure =
        file_read_below(folder, text_last_step(text_of(path)), MAX_JOURNAL_BYTES, false, &bytes);
    bool ok =
        failure ? failure != EFBIG : !text_ends_with(buffer_text(&bytes), TEXT(SUPER_JOURNAL_END));
    if (!ok)
        error_set(error, "%s is no journal that assetd wrote; move it away", path);
    buffer_clear(&bytes);
    free(folder);
    free(path);
    return ok;
}

bool database_check_files(const char *path, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(suffixes); i++) {
        char *file = xformat("%s%s", path, suffixes[i]);
        ok = state_check_kind(file, PATH_FILE, error);
        free(file);
    }
    return ok && check_journal(path, error);
}

struct ledger *database_open_ledger(const char *path, struct error *error)
{
    return database_check_files(path, error) ? ledger_open(path, error) : NULL;
}

bool state_check_kind(const char *path, enum path_kind wanted, struct error *error)
{
    enum path_kind kind = path_kind(path, LINKS_NOT_FOLLOWED);
    if (kind == PATH_LINK)
        return error_set(error,
                         "%s is a link, and none is followed in the state folder; put what it "
                         "leads to in its place, or remove it",
                         path);
    return kind == wanted || kind == PATH_MISSING ||
           error_set(error, "%s is not a %s; move it away", path,
                     wanted == PATH_FOLDER ? "folder" : "plain file");
}

void database_remove(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *file = xformat("%s%s", path, suffixes[i]);
        if (path_kind(file, LINKS_NOT_FOLLOWED) != PATH_MISSING)
            file_remove(file);
        free(file);
    }
}

bool database_move(const char *from, const char *to, struct error *error)
{
    int failure = file_rename(from, to);
    if (failure)
        return error_set(error, "cannot create %s: %s", to, errno_text(failure));
    char *outer = path_outer_folder(to);
    struct folder *folder;
    if (folder_open(outer, &folder) == 0)
        folder_sync(folder);
    folder_close(folder);
    free(outer);
    return true;
}
