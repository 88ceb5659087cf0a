#include "store/history/sql.h"

enum {
    CACHE_BYTES_KEPT = 2 << 20
};

void sql_fail_as_damaged(struct history *history, const char *why)
{
    if (!history->failure.message)
        error_set_kind(&history->failure, ERROR_INVALID, "it is damaged: %s", why);
}

void sql_fail(struct history *history)
{
    int code = sqlite3_errcode(history->db);
    /* Our statements are right for our tables. */
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
        code == SQLITE_CONSTRAINT)
        sql_fail_as_damaged(history, sqlite3_errmsg(history->db));
    else if (!history->failure.message)
        error_set_kind(&history->failure, code == SQLITE_BUSY ? ERROR_LOCKED : ERROR_OTHER, "%s",
                       sqlite3_errmsg(history->db));
}

static sqlite3_stmt *prepare(struct history *history, const char *sql)
{
    list_each (prepared, &history->prepared)
        if (prepared->sql == sql)
            return prepared->statement;
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(history->db, sql, -1, &statement, NULL) == SQLITE_OK)
        list_add(&history->prepared, (struct prepared){ sql, statement });
    return statement;
}

static int bind(sqlite3_stmt *statement, int parameter, const struct sql_value *value)
{
    struct text text = value->text;
    if (value->type == SQL_NUMBER)
        return sqlite3_bind_int64(statement, parameter, value->number);
    if (value->type == SQL_BYTES)
        return sqlite3_bind_blob64(statement, parameter, text.data, text.length, SQLITE_STATIC);
    return sqlite3_bind_text64(statement, parameter, text.data, text.length, SQLITE_STATIC,
                               SQLITE_UTF8);
}

sqlite3_stmt *sql_query(struct history *history, const char *sql, const struct sql_value *values)
{
    if (history->failure.message)
        return NULL;
    sqlite3_stmt *statement = prepare(history, sql);
    bool ok = statement && sqlite3_reset(statement) == SQLITE_OK;
    for (int i = 0; ok && values && values[i].type != SQL_END; i++)
        ok = bind(statement, i + 1, &values[i]) == SQLITE_OK;
    if (!ok)
        sql_fail(history);
    return statement;
}

bool sql_step(struct history *history, sqlite3_stmt *statement)
{
    if (history->failure.message)
        return false;
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        sql_fail(history);
    return status == SQLITE_ROW;
}

int64_t sql_run(struct history *history, const char *sql, const struct sql_value *values)
{
    sqlite3_stmt *statement = sql_query(history, sql, values);
    while (sql_step(history, statement)) {
    }
    return history->failure.message ? 0 : sqlite3_changes64(history->db);
}

int64_t sql_number(struct history *history, const char *sql, const struct sql_value *values)
{
    sqlite3_stmt *statement = sql_query(history, sql, values);
    int64_t number = sql_step(history, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_reset(statement);
    return number;
}

void sql_execute(struct history *history, const char *sql)
{
    if (!history->failure.message && sqlite3_exec(history->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        sql_fail(history);
}

struct text sql_column(sqlite3_stmt *statement, int column)
{
    if (sqlite3_column_type(statement, column) == SQLITE_NULL)
        return NO_TEXT;
    const char *data = sqlite3_column_blob(statement, column);
    return data ? (struct text){ data, (size_t)sqlite3_column_bytes(statement, column) } : TEXT("");
}

bool sql_column_hash(sqlite3_stmt *statement, int column, struct content_hash *hash)
{
    struct text bytes = sql_column(statement, column);
    if (bytes.length != sizeof hash->bytes)
        return false;
    memcpy(hash->bytes, bytes.data, bytes.length);
    return true;
}

static void trim_cache(sqlite3 *db)
{
    int bytes = 0;
    int unused = 0;
    sqlite3_db_status(db, SQLITE_DBSTATUS_CACHE_USED, &bytes, &unused, false);
    if (bytes > CACHE_BYTES_KEPT)
        sqlite3_db_release_memory(db);
}

bool sql_finish(struct history *history, const char *doing, struct error *error)
{
    list_each (prepared, &history->prepared)
        sqlite3_reset(prepared->statement);
    if (!sqlite3_get_autocommit(history->db))
        sql_execute(history, "COMMIT");
    if (!sqlite3_get_autocommit(history->db))
        sqlite3_exec(history->db, "ROLLBACK", NULL, NULL, NULL);
    trim_cache(history->db);
    if (!history->failure.message)
        return true;
    error_set_kind(error, history->failure.kind, "%s: cannot %s the history: %s", history->path,
                   doing, history->failure.message);
    error_clear(&history->failure);
    return false;
}
