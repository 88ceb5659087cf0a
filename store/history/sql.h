/* Statements on the history's file. After one has failed the rest do nothing, so a function runs
 * all of its own, and asks sql_finish how it went. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"
#include "codecs/base/hash.h"
#include "codecs/base/list.h"
#include "store/sqlite.h"

#define HISTORY_FORMAT "1"

struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
};

struct history {
    sqlite3 *db;
    char *path;
    LIST(struct prepared) prepared;
    struct error failure;
    size_t unsynced_pages;
};

/* Texts are borrowed until the statement has ended. None is NULL. */
struct sql_value {
    enum {
        SQL_END,
        SQL_NUMBER,
        SQL_TEXT,
        SQL_BYTES,
    } type;
    int64_t number;
    struct text text;
};

#define NUMBER(value) ((struct sql_value){ .type = SQL_NUMBER, .number = (int64_t)(value) })
#define STRING(value) ((struct sql_value){ .type = SQL_TEXT, .text = (value) })
#define BYTES(value) ((struct sql_value){ .type = SQL_BYTES, .text = (value) })
#define SQL_VALUES(...) ((const struct sql_value[]){ __VA_ARGS__, { .type = SQL_END } })

/* `sql` must be a literal, since it is prepared only once. `values` may be NULL. */
sqlite3_stmt *sql_query(struct history *history, const char *sql, const struct sql_value *values);
bool sql_step(struct history *history, sqlite3_stmt *statement);
/* Returns how many rows it changed. */
int64_t sql_run(struct history *history, const char *sql, const struct sql_value *values);
/* The first value of the first row, or 0. */
int64_t sql_number(struct history *history, const char *sql, const struct sql_value *values);
/* Several statements, which are not kept. */
void sql_execute(struct history *history, const char *sql);

/* Borrowed until the next step. */
struct text sql_column(sqlite3_stmt *statement, int column);
/* False for NULL. */
bool sql_column_hash(sqlite3_stmt *statement, int column, struct content_hash *hash);

/* Checked against its hash. */
void sql_read_content(struct history *history, const struct content_hash *hash, struct buffer *out);

/* Notes the connection's last error. */
void sql_fail(struct history *history);
void sql_fail_as_damaged(struct history *history, const char *why);
/* Ends the statements, and commits an open transaction unless something failed. */
bool sql_finish(struct history *history, const char *doing, struct error *error);
