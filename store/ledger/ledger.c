#include "store/ledger/ledger.h"

#include "codecs/base/fold.h"
#include "store/ledger/tally.h"
#include "store/sqlite.h"

enum {
    LEDGER_FORMAT = 1,
    LEDGER_APPLICATION_ID = 0x61737464, /* "astd" */
    BUSY_TIMEOUT_MS = 2000,
    ROWS_PER_INSERT = 128,
};

struct ledger {
    sqlite3 *db;
    char *path;
    char *id;
    /* A commit whose last sync fails is in the file all the same, though nobody was served its
     * numbers. This SQL takes the last failed one back, and changes nothing if it was rolled back.
     */
    char *undo;
};

/* The counts in `stores` show when the highest numbers have been lost, which leaves no gap. The
 * unique index holds each key a second time, so that the integrity check sees a changed byte. */
static const char schema[] =
    "CREATE TABLE ledger (id TEXT NOT NULL);"
    "CREATE TABLE stores (store TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE indexes (store TEXT NOT NULL, number INTEGER NOT NULL, key TEXT NOT NULL,"
    "                      PRIMARY KEY (store, number), UNIQUE (store, key)) WITHOUT ROWID;";

static const char count_uneven_stores[] =
    "SELECT count(*) FROM (SELECT store, count(*) AS rows, min(number) AS low, max(number) AS high"
    "                      FROM indexes GROUP BY store) AS found FULL JOIN stores USING (store)"
    " WHERE stores.count IS NOT found.rows OR low != 0 OR high != found.rows - 1";

#define SELECT_KEYS "SELECT key FROM indexes WHERE store = ? ORDER BY number"

static bool fail(const struct ledger *ledger, const char *doing, struct error *error)
{
    bool is_locked = sqlite3_errcode(ledger->db) == SQLITE_BUSY;
    return error_set_kind(error, is_locked ? ERROR_LOCKED : ERROR_OTHER,
                          "%s: cannot %s the index ledger: %s%s", ledger->path, doing,
                          sqlite3_errmsg(ledger->db),
                          is_locked ? "; try again once the program that has it open is done" : "");
}

static bool execute(const struct ledger *ledger, const char *sql)
{
    return sqlite3_exec(ledger->db, sql, NULL, NULL, NULL) == SQLITE_OK;
}

static sqlite3_stmt *prepare(const struct ledger *ledger, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(ledger->db, sql, -1, &statement, NULL);
    return statement;
}

/* The first value of the first row, for the caller to free. NULL on failure. */
static char *query_value(const struct ledger *ledger, const char *sql, struct error *error)
{
    sqlite3_stmt *statement = prepare(ledger, sql);
    char *value = NULL;
    if (statement && sqlite3_step(statement) == SQLITE_ROW)
        value = xstrdup((const char *)sqlite3_column_text(statement, 0));
    if (!value)
        fail(ledger, "read", error);
    sqlite3_finalize(statement);
    return value;
}

static bool query_integer(const struct ledger *ledger, const char *sql, int64_t *out,
                          struct error *error)
{
    char *value = query_value(ledger, sql, error);
    bool ok = value && text_to_integer(text_of(value), out);
    free(value);
    return ok;
}

static struct ledger *connect_to(const char *path, int flags, struct error *error)
{
    struct ledger *ledger = xcalloc(1, sizeof *ledger);
    ledger->path = xstrdup(path);
    /* EXTRA also syncs the folder after the journal is deleted, which is the moment of commit.
     * Spilling would add syncs to a large write. */
    bool ok = sqlite_open(path, flags | SQLITE_OPEN_NOMUTEX, BUSY_TIMEOUT_MS, &ledger->db) &&
              execute(ledger, "PRAGMA synchronous = EXTRA; PRAGMA cache_spill = OFF");
    if (ok)
        return ledger;
    fail(ledger, "open", error);
    ledger_close(ledger);
    return NULL;
}

bool ledger_create(const char *path, const char *id, struct error *error)
{
    struct ledger *ledger = connect_to(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    if (!ledger)
        return false;
    char *sql = sqlite3_mprintf(
        "BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d; %s"
        "INSERT INTO ledger VALUES (coalesce(%Q, lower(hex(randomblob(16))))); COMMIT",
        LEDGER_APPLICATION_ID, LEDGER_FORMAT, schema, id);
    bool ok = (sql && execute(ledger, sql)) || fail(ledger, "create", error);
    sqlite3_free(sql);
    ledger_close(ledger);
    return ok;
}

static bool check_format(const struct ledger *ledger, struct error *error)
{
    int64_t application = 0;
    int64_t format = 0;
    if (!query_integer(ledger, "PRAGMA application_id", &application, error) ||
        !query_integer(ledger, "PRAGMA user_version", &format, error))
        return false;
    if (application != LEDGER_APPLICATION_ID || format < 1)
        return error_set(error, "%s: the index ledger is damaged: it is empty, or not a ledger",
                         ledger->path);
    if (format > LEDGER_FORMAT)
        return error_set(error, "%s: the index ledger has format %lld, which needs a newer assetd",
                         ledger->path, (long long)format);
    return true;
}

bool ledger_check(const struct ledger *ledger, struct error *error)
{
    char *verdict = query_value(ledger, "PRAGMA integrity_check(1)", error);
    bool ok =
        verdict && (strcmp(verdict, "ok") == 0 ||
                    error_set(error, "%s: the index ledger is damaged: %s", ledger->path, verdict));
    free(verdict);
    int64_t uneven = 0;
    if (!ok || !query_integer(ledger, count_uneven_stores, &uneven, error))
        return false;
    return !uneven ||
           error_set(error, "%s: the index ledger is damaged: numbers are missing", ledger->path);
}

/* Files are named after it, so it must not be able to spell a path. */
static bool read_id(struct ledger *ledger, struct error *error)
{
    ledger->id = query_value(ledger, "SELECT id FROM ledger", error);
    return ledger->id &&
           ((text_is_plain(text_of(ledger->id), SIZE_MAX) && !strpbrk(ledger->id, "/\\")) ||
            error_set(error, "%s: the index ledger is damaged: its id is none", ledger->path));
}

static struct ledger *open_existing(const char *path, int flags, struct error *error)
{
    struct ledger *ledger = connect_to(path, flags, error);
    if (ledger && check_format(ledger, error) && read_id(ledger, error))
        return ledger;
    ledger_close(ledger);
    return NULL;
}

struct ledger *ledger_open(const char *path, struct error *error)
{
    return open_existing(path, SQLITE_OPEN_READWRITE, error);
}

struct ledger *ledger_open_to_read(const char *path, struct error *error)
{
    return open_existing(path, SQLITE_OPEN_READONLY, error);
}

void ledger_close(struct ledger *ledger)
{
    if (!ledger)
        return;
    sqlite3_close(ledger->db);
    free(ledger->path);
    free(ledger->id);
    sqlite3_free(ledger->undo);
    free(ledger);
}

const char *ledger_id(const struct ledger *ledger)
{
    return ledger->id;
}

const char *ledger_path(const struct ledger *ledger)
{
    return ledger->path;
}

static bool bind_text(sqlite3_stmt *statement, int parameter, struct text text)
{
    return sqlite3_bind_text64(statement, parameter, text.data, text.length, SQLITE_STATIC,
                               SQLITE_UTF8) == SQLITE_OK;
}

/* Empty for NULL, which only a stranger's tables can hold. */
static struct text column_text(sqlite3_stmt *statement, int column)
{
    const char *value = (const char *)sqlite3_column_text(statement, column);
    return text_of(value ? value : "");
}

static void roll_back(const struct ledger *ledger)
{
    if (!sqlite3_get_autocommit(ledger->db))
        execute(ledger, "ROLLBACK");
}

bool ledger_undo_failed_save(struct ledger *ledger, struct error *error)
{
    if (ledger->undo && !execute(ledger, ledger->undo)) {
        fail(ledger, "write", error);
        roll_back(ledger);
        return false;
    }
    sqlite3_free(ledger->undo);
    ledger->undo = NULL;
    return true;
}

static bool load_store(sqlite3_stmt *select, struct store *store)
{
    int status = bind_text(select, 1, store->type->item.name) ? sqlite3_step(select) : SQLITE_ERROR;
    for (; status == SQLITE_ROW; status = sqlite3_step(select)) {
        struct text key = text_of((const char *)sqlite3_column_text(select, 0));
        if (!key.data)
            return false;
        struct asset_id *id = asset_id_new(store->type, key);
        numbering_append(&store->numbering, id);
        shared_unref(id);
    }
    return status == SQLITE_DONE && sqlite3_reset(select) == SQLITE_OK;
}

bool ledger_load(struct ledger *ledger, struct registry *registry, struct error *error)
{
    if (!ledger_undo_failed_save(ledger, error))
        return false;
    sqlite3_stmt *select = prepare(ledger, SELECT_KEYS);
    bool ok = select != NULL;
    list_each (type, &registry->rules->load_order) {
        struct store *store = &registry->stores[(*type)->number];
        if (ok && (*type)->indexed && !store->numbering.count)
            ok = load_store(select, store);
    }
    if (!ok)
        fail(ledger, "read", error);
    sqlite3_finalize(select);
    sqlite3_db_release_memory(ledger->db);
    return ok;
}

struct writer {
    const struct ledger *ledger;
    sqlite3_stmt *rename;
    sqlite3_stmt *insert;
    sqlite3_stmt *count;
    sqlite3_stmt *long_insert; /* NULL until it is needed. */
    bool ok;
};

static struct writer begin_writing(const struct ledger *ledger)
{
    struct writer writer = {
        ledger, prepare(ledger, "UPDATE indexes SET key = ?3 WHERE store = ?1 AND number = ?2"),
        prepare(ledger, "INSERT INTO indexes VALUES (?, ?, ?)"),
        prepare(ledger, "INSERT OR REPLACE INTO stores VALUES (?, ?)")
    };
    writer.ok =
        writer.rename && writer.insert && writer.count && execute(ledger, "BEGIN IMMEDIATE");
    return writer;
}

static void write_row(struct writer *writer, sqlite3_stmt *statement, struct text store,
                      int64_t number, const char *key)
{
    writer->ok = writer->ok && bind_text(statement, 1, store) &&
                 sqlite3_bind_int64(statement, 2, number) == SQLITE_OK &&
                 (!key || bind_text(statement, 3, text_of(key))) &&
                 sqlite3_step(statement) == SQLITE_DONE && sqlite3_reset(statement) == SQLITE_OK;
}

static void append_row(struct writer *writer, struct text store, uint32_t number, const char *key,
                       bool is_last)
{
    write_row(writer, writer->insert, store, number, key);
    if (is_last)
        write_row(writer, writer->count, store, (int64_t)number + 1, NULL);
}

/* Takes a store, a first number, and a key for each row. A failure ends the transaction anyway, so
 * the statement need not be able to take itself back. */
static sqlite3_stmt *prepare_long_insert(const struct ledger *ledger)
{
    struct buffer sql = { 0 };
    buffer_add_string(&sql, "INSERT OR FAIL INTO indexes VALUES ");
    for (int i = 0; i < ROWS_PER_INSERT; i++)
        buffer_format(&sql, "%s(?1, ?2 + %d, ?%d)", i ? ", " : "", i, i + 3);
    sqlite3_stmt *statement = prepare(ledger, buffer_string(&sql));
    buffer_clear(&sql);
    return statement;
}

/* One statement for many rows keeps its place in both trees, and so need not search them. Returns
 * false unless that many numbers of one store follow each other, and are not its last. */
static bool append_many(struct writer *writer, const struct store *store,
                        const struct numbered *const *added, size_t left)
{
    if (left <= ROWS_PER_INSERT)
        return false;
    for (uint32_t i = ROWS_PER_INSERT; i; i--)
        if (added[i]->store != added[0]->store || added[i]->index != added[0]->index + i)
            return false;
    if (!writer->long_insert)
        writer->long_insert = prepare_long_insert(writer->ledger);
    writer->ok = writer->ok && writer->long_insert;
    for (int i = 0; i < ROWS_PER_INSERT; i++)
        writer->ok = writer->ok && bind_text(writer->long_insert, i + 3, text_of(added[i]->key));
    write_row(writer, writer->long_insert, store->type->item.name, added[0]->index, NULL);
    return true;
}

static bool end_writing(struct writer *writer, struct error *error)
{
    const struct ledger *ledger = writer->ledger;
    bool ok = (writer->ok && execute(ledger, "COMMIT")) || fail(ledger, "write", error);
    sqlite3_finalize(writer->rename);
    sqlite3_finalize(writer->insert);
    sqlite3_finalize(writer->count);
    sqlite3_finalize(writer->long_insert);
    roll_back(ledger);
    sqlite3_db_release_memory(ledger->db);
    return ok;
}

static char *sql_that_undoes(const struct change_set *changes)
{
    const struct store *stores = changes->before->stores;
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendall(sql, "BEGIN IMMEDIATE;");
    list_each (added, &changes->new_indexes) {
        const struct store *store = &stores[(*added)->store];
        struct text name = store->type->item.name;
        if ((*added)->index == store->numbering.count)
            sqlite3_str_appendf(
                sql,
                "DELETE FROM indexes WHERE store = '%.*q' AND number >= %u;"
                "UPDATE stores SET count = %u WHERE store = '%.*q' AND count != %u;",
                (int)name.length, name.data, (*added)->index, (*added)->index, (int)name.length,
                name.data, (*added)->index);
    }
    list_each (renamed, &changes->renamed_indexes) {
        const struct store *store = &stores[(*renamed)->store];
        struct text name = store->type->item.name;
        sqlite3_str_appendf(
            sql, "UPDATE indexes SET key = %Q WHERE store = '%.*q' AND number = %u AND key = %Q;",
            numbering_at(&store->numbering, (*renamed)->index)->key, (int)name.length, name.data,
            (*renamed)->index, (*renamed)->key);
    }
    sqlite3_str_appendall(sql, "DELETE FROM stores WHERE count = 0; COMMIT");
    return sqlite3_str_finish(sql);
}

bool ledger_save(struct ledger *ledger, const struct change_set *changes, struct error *error)
{
    if (!ledger_undo_failed_save(ledger, error))
        return false;
    const struct store *stores = changes->next->stores;
    struct writer writer = begin_writing(ledger);
    list_each (renamed, &changes->renamed_indexes)
        write_row(&writer, writer.rename, stores[(*renamed)->store].type->item.name,
                  (*renamed)->index, (*renamed)->key);
    for (size_t i = 0, count = changes->new_indexes.count; i < count;) {
        const struct numbered *const *added = &changes->new_indexes.items[i];
        const struct store *store = &stores[(*added)->store];
        bool were_many = append_many(&writer, store, added, count - i);
        if (!were_many)
            append_row(&writer, store->type->item.name, (*added)->index, (*added)->key,
                       (*added)->index + 1 == store->numbering.count);
        i += were_many ? ROWS_PER_INSERT : 1;
    }
    if (end_writing(&writer, error))
        return true;
    /* Only then are the rows known to be ours. */
    if (writer.ok)
        ledger->undo = sql_that_undoes(changes);
    return false;
}

bool ledger_append(struct ledger *ledger, const ledger_row_list *rows, struct error *error)
{
    struct writer writer = begin_writing(ledger);
    list_each (row, rows)
        append_row(&writer, text_of(row->store), row->number, row->key,
                   row + 1 == rows->items + rows->count || strcmp(row->store, row[1].store) != 0);
    return end_writing(&writer, error);
}

bool ledger_list(struct ledger *ledger, ledger_row_list *rows, struct error *error)
{
    sqlite3_stmt *select =
        prepare(ledger, "SELECT store, number, key FROM indexes ORDER BY store, number");
    int status = select ? sqlite3_step(select) : SQLITE_ERROR;
    for (; status == SQLITE_ROW; status = sqlite3_step(select))
        list_add(rows, (struct ledger_row){ text_copy(column_text(select, 0)),
                                            (uint32_t)sqlite3_column_int64(select, 1),
                                            text_copy(column_text(select, 2)) });
    bool ok = status == SQLITE_DONE || fail(ledger, "read", error);
    sqlite3_finalize(select);
    return ok;
}

bool ledger_tally(const struct ledger *ledger, struct table *tally, struct error *error)
{
    sqlite3_stmt *select = prepare(ledger, "SELECT store, count FROM stores");
    int status = select ? sqlite3_step(select) : SQLITE_ERROR;
    for (; status == SQLITE_ROW; status = sqlite3_step(select))
        tally_row(tally, column_text(select, 0))->count = (uint32_t)sqlite3_column_int64(select, 1);
    bool ok = status == SQLITE_DONE || fail(ledger, "read", error);
    sqlite3_finalize(select);
    return ok;
}

bool ledger_digest(const struct ledger *ledger, struct text store, uint32_t count, uint64_t *digest,
                   struct error *error)
{
    sqlite3_stmt *select = prepare(ledger, SELECT_KEYS);
    int status = select && bind_text(select, 1, store) ? sqlite3_step(select) : SQLITE_ERROR;
    struct buffer address = { 0 };
    buffer_add(&address, store);
    buffer_add_char(&address, ':');
    *digest = 0;
    for (uint32_t i = 0; i < count && status == SQLITE_ROW; i++, status = sqlite3_step(select)) {
        address.length = store.length + 1;
        fold_append(&address, column_text(select, 0));
        *digest += number_digest(i, buffer_text(&address));
    }
    bool ok = status == SQLITE_ROW || status == SQLITE_DONE || fail(ledger, "read", error);
    sqlite3_finalize(select);
    buffer_clear(&address);
    return ok;
}

void ledger_rows_clear(ledger_row_list *rows)
{
    list_each (row, rows) {
        free(row->store);
        free(row->key);
    }
    list_clear(rows);
}

bool ledger_copy(struct ledger *ledger, const char *path, struct error *error)
{
    struct ledger *copy = connect_to(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    if (!copy)
        return false;
    sqlite3_backup *backup = sqlite3_backup_init(copy->db, "main", ledger->db, "main");
    bool ok = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    ok = (sqlite3_backup_finish(backup) == SQLITE_OK && ok) || fail(copy, "back up", error);
    ledger_close(copy);
    sqlite3_db_release_memory(ledger->db);
    return ok;
}
