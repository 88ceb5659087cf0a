/* Opening the history, and reading a generation back. */
#include "store/history/history.h"

#include "codecs/asset/edits.h"
#include "store/history/sql.h"

#define APPLICATION_ID "1634956392" /* "asth" */

enum {
    /* Short, since a commit may be waiting. */
    BUSY_TIMEOUT_MS = 100,
    PAGES_WORTH_A_SYNC = 1000,
    PAGES_WORTH_A_CUT = 8000,
    MAX_BYTES_CHECKED = 16 << 20,
};

/* A value's content is stored only once the value has changed, since a source says as much. A row
 * of `former` with no detail says that there was no such value. */
static const char schema[] =
    "PRAGMA synchronous = OFF; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;"
    "BEGIN IMMEDIATE;"
    "PRAGMA application_id = " APPLICATION_ID "; PRAGMA user_version = " HISTORY_FORMAT ";"
    "CREATE TABLE generations (generation INTEGER PRIMARY KEY, time INTEGER NOT NULL,"
    "  ended INTEGER, checksum INTEGER NOT NULL, rolled_back_to INTEGER NOT NULL,"
    "  cause TEXT NOT NULL, changes INTEGER NOT NULL, assets INTEGER NOT NULL,"
    "  errors INTEGER NOT NULL);"
    "CREATE TABLE names (name TEXT PRIMARY KEY, generation INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE contents (hash BLOB NOT NULL UNIQUE, uses INTEGER NOT NULL, bytes BLOB NOT NULL);"
    "CREATE TABLE current (kind INTEGER NOT NULL, name BLOB NOT NULL, since INTEGER NOT NULL,"
    "  hash BLOB, is_stored INTEGER NOT NULL, detail BLOB NOT NULL,"
    "  PRIMARY KEY (kind, name)) WITHOUT ROWID;"
    "CREATE TABLE former (until INTEGER NOT NULL, kind INTEGER NOT NULL, name BLOB NOT NULL,"
    "  since INTEGER NOT NULL, hash BLOB, is_stored INTEGER NOT NULL, cause_kind INTEGER,"
    "  cause TEXT, detail BLOB, PRIMARY KEY (until, kind, name)) WITHOUT ROWID;"
    "CREATE INDEX former_values ON former (name, until) WHERE kind = 8;"
    "CREATE TABLE lost_numbers (generation INTEGER NOT NULL, ledger TEXT NOT NULL,"
    "  address BLOB NOT NULL, number INTEGER NOT NULL, by_rollback INTEGER NOT NULL);"
    "COMMIT";

static int note_log_size(void *context, sqlite3 *db, const char *name, int pages)
{
    (void)db;
    (void)name;
    ((struct history *)context)->unsynced_pages = (size_t)pages;
    return SQLITE_OK;
}

static void check_format(struct history *history, bool may_create)
{
    int64_t format = sql_number(history, "PRAGMA user_version", NULL);
    if (may_create && !format && !sql_number(history, "SELECT count(*) FROM sqlite_schema", NULL))
        sql_execute(history, schema);
    else if (format < 1 ||
             !sql_number(history,
                         "SELECT application_id = " APPLICATION_ID " FROM pragma_application_id",
                         NULL))
        sql_fail_as_damaged(history, "it is empty, or no history");
    else if (sql_number(history,
                        "SELECT user_version > " HISTORY_FORMAT " FROM pragma_user_version", NULL))
        error_set(&history->failure, "it has format %lld, which needs a newer assetd",
                  (long long)format);
}

struct history *history_open(const char *path, bool for_writing, struct error *error)
{
    struct history *history = xcalloc(1, sizeof *history);
    history->path = xstrdup(path);
    int flags = for_writing ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (!sqlite_open(path, flags | SQLITE_OPEN_NOMUTEX, BUSY_TIMEOUT_MS, &history->db))
        sql_fail(history);
    if (!history->db)
        out_of_memory();
    check_format(history, for_writing);
    sql_execute(history, "PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 0;"
                         "PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY");
    /* In place of SQLite's own, which would sync inside a commit. */
    sqlite3_wal_hook(history->db, note_log_size, history);
    if (sql_finish(history, "open", error))
        return history;
    history_close(history);
    return NULL;
}

void history_close(struct history *history)
{
    if (!history)
        return;
    list_each (prepared, &history->prepared)
        sqlite3_finalize(prepared->statement);
    list_clear(&history->prepared);
    sqlite3_close(history->db);
    free(history->path);
    free(history);
}

bool history_has_moved(const struct history *history)
{
    int has_moved = 0;
    sqlite3_file_control(history->db, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    return has_moved;
}

bool history_check(struct history *history, struct error *error)
{
    int64_t bytes = sql_number(history, "PRAGMA page_count", NULL) *
                    sql_number(history, "PRAGMA page_size", NULL);
    sqlite3_stmt *check =
        bytes <= MAX_BYTES_CHECKED ? sql_query(history, "PRAGMA quick_check(1)", NULL) : NULL;
    if (check && sql_step(history, check) && !text_equal(sql_column(check, 0), TEXT("ok")))
        sql_fail_as_damaged(history, "its pages do not fit together");
    return sql_finish(history, "read", error);
}

bool history_needs_sync(const struct history *history)
{
    return history->unsynced_pages >= PAGES_WORTH_A_SYNC;
}

bool history_sync(struct history *history, struct error *error)
{
    /* A reader may keep the log from being emptied, but not from being synced. */
    if (sqlite3_wal_checkpoint_v2(history->db, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL) !=
        SQLITE_OK)
        sql_fail(history);
    /* Or a start after a kill would read all of a long log again. */
    else if (history->unsynced_pages >= PAGES_WORTH_A_CUT)
        sqlite3_wal_checkpoint_v2(history->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    history->unsynced_pages = 0;
    return sql_finish(history, "write", error);
}

bool history_read_head(struct history *history, struct history_head *head, struct error *error)
{
    sqlite3_stmt *row = sql_query(
        history, "SELECT generation, rolled_back_to FROM generations ORDER BY generation DESC",
        NULL);
    *head = (struct history_head){ 0 };
    if (sql_step(history, row))
        *head = (struct history_head){ .generation = (uint64_t)sqlite3_column_int64(row, 0),
                                       .rolled_back_to = (uint64_t)sqlite3_column_int64(row, 1) };
    if (head->generation >= MAX_GENERATION || head->rolled_back_to > head->generation)
        sql_fail_as_damaged(history, "a generation's number is none");
    return sql_finish(history, "read", error);
}

static bool fail_unknown(struct history *history, struct text given, bool is_number,
                         struct error *error)
{
    long long newest = sql_number(history, "SELECT max(generation) FROM generations", NULL);
    if (!sql_finish(history, "read", error))
        return false;
    return error_set_kind(error, ERROR_GONE,
                          "the history has no generation %s%.*s%s; the newest is %lld, and "
                          "GENERATION.LIST shows all that it keeps",
                          is_number ? "" : "named \"", TEXT_SHOWN(given), is_number ? "" : "\"",
                          newest);
}

bool history_find(struct history *history, struct text given, uint64_t *generation,
                  struct error *error)
{
    int64_t number;
    bool is_number = text_to_integer(given, &number);
    if (!is_number)
        number = sql_number(history, "SELECT generation FROM names WHERE name = ?",
                            SQL_VALUES(STRING(given)));
    *generation =
        (uint64_t)sql_number(history, "SELECT generation FROM generations WHERE generation = ?",
                             SQL_VALUES(NUMBER(number)));
    return *generation ? sql_finish(history, "read", error)
                       : fail_unknown(history, given, is_number, error);
}

bool history_read_parts(struct history *history, uint64_t generation, part_list *parts,
                        struct error *error)
{
    const struct sql_value *values = SQL_VALUES(NUMBER(generation));
    sql_execute(history, "BEGIN");
    uint64_t checksum = (uint64_t)sql_number(
        history, "SELECT checksum FROM generations WHERE generation = ?", values);
    sqlite3_stmt *row = sql_query(history,
                                  "SELECT kind, name, detail, hash FROM current WHERE since <= ?1 "
                                  "UNION ALL SELECT kind, name, detail, hash FROM former "
                                  "WHERE until > ?1 AND since <= ?1 AND detail IS NOT NULL",
                                  values);
    while (sql_step(history, row)) {
        struct content_hash hash;
        int kind = sqlite3_column_int(row, 0);
        if (kind < PART_SETTINGS || kind > PART_VALUE)
            sql_fail_as_damaged(history, "a part is of no known kind");
        list_add(parts,
                 part_new_stored((enum part_kind)kind, sql_column(row, 1), sql_column(row, 2),
                                 sql_column_hash(row, 3, &hash) ? &hash : NULL));
    }
    if (checksum != parts_checksum(parts) || !parts->count)
        sql_fail_as_damaged(history, "a generation does not match its checksum");
    return sql_finish(history, "read", error);
}

bool history_read_settings(struct history *history, part_list *parts, struct error *error)
{
    sqlite3_stmt *row = sql_query(history, "SELECT name, detail FROM current WHERE kind = ?",
                                  SQL_VALUES(NUMBER(PART_SETTINGS)));
    if (sql_step(history, row))
        list_add(parts,
                 part_new_stored(PART_SETTINGS, sql_column(row, 0), sql_column(row, 1), NULL));
    return sql_finish(history, "read", error);
}

void sql_read_content(struct history *history, const struct content_hash *hash, struct buffer *out)
{
    sqlite3_stmt *row = sql_query(history, "SELECT bytes FROM contents WHERE hash = ?",
                                  SQL_VALUES(BYTES(content_hash_text(hash))));
    struct text bytes = sql_step(history, row) ? sql_column(row, 0) : NO_TEXT;
    struct content_hash found = hash_content(bytes);
    if (!bytes.data || memcmp(found.bytes, hash->bytes, sizeof found.bytes) != 0)
        sql_fail_as_damaged(history, "a content is missing, or does not match its hash");
    else
        buffer_add(out, bytes);
    sqlite3_reset(row);
}

bool history_read_content(struct history *history, const struct part *part, struct buffer *out,
                          struct error *error)
{
    sql_read_content(history, &part->hash, out);
    return sql_finish(history, "read", error);
}

bool history_read_former_numbers(struct history *history, const char *ledger_id,
                                 bool only_by_rollbacks, struct table *numbers, struct error *error)
{
    sqlite3_stmt *row =
        sql_query(history,
                  "SELECT address, number FROM lost_numbers "
                  "WHERE ledger = ? AND by_rollback >= ? ORDER BY generation",
                  SQL_VALUES(STRING(text_of(ledger_id)), NUMBER(only_by_rollbacks)));
    while (sql_step(history, row)) {
        struct former_number *former =
            table_adopt(numbers, item_new(sizeof *former, sql_column(row, 0), NULL));
        former->index = (uint32_t)sqlite3_column_int64(row, 1);
    }
    return sql_finish(history, "read", error);
}
