#include "store/sqlite.h"

#include "codecs/base/heap.h"

/* It would take a lock of the whole library for each allocation, to count what nobody asks for. */
__attribute__((constructor)) static void stop_counting_memory(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

/* The file may be a stranger's, and a view or a trigger is a program that need never end. */
static bool distrust_schema(sqlite3 *db)
{
    return sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL) == SQLITE_OK &&
           sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL) == SQLITE_OK &&
           sqlite3_db_config(db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL) == SQLITE_OK;
}

bool sqlite_open(const char *path, int flags, int busy_timeout_ms, sqlite3 **db)
{
    /* SQLite would not take a relative path such as "file:a" or ":memory:" for a file's name. */
    bool has_drive = path[0] && path[1] == ':';
    char *plain = xformat("%s%s", path[0] == '/' || has_drive ? "" : "./", path);
    bool ok = sqlite3_open_v2(plain, db, flags, NULL) == SQLITE_OK && distrust_schema(*db) &&
              sqlite3_busy_timeout(*db, busy_timeout_ms) == SQLITE_OK;
    free(plain);
    return ok;
}
