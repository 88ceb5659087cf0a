#include "store/history/questions.h"

#include "codecs/json/decode.h"
#include "codecs/json/write.h"
#include "store/history/sql.h"

#define TIME_OF(column) "strftime('%Y-%m-%dT%H:%M:%fZ', " column " / 1000.0, 'unixepoch')"
/* The columns that take_version reads. */
#define VERSION "detail, hash, is_stored"

/* A served value, as one generation had it. */
struct version {
    char *address; /* NULL if there was none. */
    struct content_hash hash;
    bool is_stored;
};

static struct version take_version(sqlite3_stmt *row)
{
    struct text address = sql_column(row, 0);
    struct version version = { .address = address.data ? text_copy(address) : NULL };
    version.is_stored = sql_column_hash(row, 1, &version.hash) && sqlite3_column_int(row, 2);
    return version;
}

static struct version find_version(struct history *history, struct text name, uint64_t generation)
{
    sqlite3_stmt *row = sql_query(history,
                                  "SELECT " VERSION " FROM former INDEXED BY former_values "
                                  "WHERE kind = 8 AND name = ? AND until > ? ORDER BY until",
                                  SQL_VALUES(BYTES(name), NUMBER(generation)));
    if (sql_step(history, row))
        return take_version(row);
    row = sql_query(history, "SELECT " VERSION " FROM current WHERE kind = 8 AND name = ?",
                    SQL_VALUES(BYTES(name)));
    return sql_step(history, row) ? take_version(row) : (struct version){ 0 };
}

static bool versions_equal(const struct version *a, const struct version *b)
{
    return text_equal(text_of(a->address), text_of(b->address)) &&
           text_equal(content_hash_text(&a->hash), content_hash_text(&b->hash));
}

static struct json_document read_value(struct history *history, const struct version *version)
{
    struct json_document document = { 0 };
    struct buffer bytes = { 0 };
    if (version->is_stored)
        sql_read_content(history, &version->hash, &bytes);
    if (bytes.length && !json_decode_stored(buffer_text(&bytes), &document))
        sql_fail_as_damaged(history, "a value is not JSON");
    buffer_clear(&bytes);
    return document;
}

/* Takes over both. */
static void put_change(struct history *history, struct change_page *page, struct version before,
                       struct version after)
{
    struct json_document old = read_value(history, &before);
    struct json_document new = read_value(history, &after);
    change_page_put(page, text_of(after.address ? after.address : before.address),
                    (struct served_value){ before.address != NULL, blob_text(old.json) },
                    (struct served_value){ after.address != NULL, blob_text(new.json) });
    json_document_clear(&old);
    json_document_clear(&new);
    free(before.address);
    free(after.address);
}

static void put_text(struct buffer *json, const char *name, struct text text)
{
    json_put(json, name);
    json_write_string(json, text);
}

/* Where a page starts: at a generation, after a name. */
struct place_in_history {
    int64_t generation;
    struct text name;
};

static bool begin_page(struct history *history, const struct history_question *question,
                       struct place_in_history *place, struct error *error)
{
    struct text rest = question->cursor;
    int64_t generation = INT64_MAX;
    if (rest.data && !text_equal(rest, TEXT("0")) &&
        (!text_to_integer(text_cut(&rest, '-'), &generation) || !rest.data))
        return error_set(error, "invalid cursor; give the one that the last page ended with");
    place->name =
        generation == INT64_MAX || generation > (int64_t)question->served ? TEXT("") : rest;
    place->generation =
        generation < (int64_t)question->served ? generation : (int64_t)question->served;
    sql_execute(history, "BEGIN");
    buffer_add_char(question->page.json, '{');
    return true;
}

static void set_cursor(struct buffer *cursor, int64_t generation, struct text name)
{
    cursor->length = 0;
    buffer_format(cursor, "%lld-", (long long)generation);
    buffer_add(cursor, name);
}

/* Takes over the cursor. */
static bool end_page(struct history *history, struct buffer *json, struct buffer *cursor,
                     bool has_more, struct error *error)
{
    buffer_add_char(json, ']');
    json_put_string(json, "cursor", has_more ? buffer_string(cursor) : NULL);
    buffer_add_char(json, '}');
    buffer_clear(cursor);
    return sql_finish(history, "read", error);
}

#define CHANGE "SELECT " VERSION ", name, until, cause_kind, former.cause, " TIME_OF("time") " "

/* Returns whether rows are left. */
static bool put_rows(struct history *history, struct change_page *page, sqlite3_stmt *row,
                     struct buffer *cursor)
{
    while (sql_step(history, row)) {
        if (change_page_is_full(page))
            return true;
        int64_t generation = sqlite3_column_int64(row, 4);
        struct text name = sql_column(row, 3);
        json_open(page->json, NULL, '{');
        json_put_integer(page->json, "generation", generation);
        put_text(page->json, "time", sql_column(row, 7));
        put_cause(page->json, (enum cause_kind)sqlite3_column_int(row, 5), sql_column(row, 6));
        put_change(history, page, take_version(row),
                   find_version(history, name, (uint64_t)generation));
        set_cursor(cursor, generation, name);
    }
    return false;
}

static bool put_all_changes(struct history *history, struct change_page *page,
                            struct place_in_history start, struct buffer *cursor)
{
    sqlite3_stmt *generations =
        sql_query(history,
                  "SELECT generation FROM generations WHERE generation <= ? "
                  "AND changes ORDER BY generation DESC",
                  SQL_VALUES(NUMBER(start.generation)));
    while (sql_step(history, generations)) {
        int64_t generation = sqlite3_column_int64(generations, 0);
        sqlite3_stmt *rows =
            sql_query(history,
                      CHANGE "FROM generations CROSS JOIN former ON until = generation "
                             "WHERE generation = ? AND kind = 8 AND name > ? ORDER BY name",
                      SQL_VALUES(NUMBER(generation),
                                 BYTES(generation == start.generation ? start.name : TEXT(""))));
        if (put_rows(history, page, rows, cursor))
            return true;
    }
    return false;
}

/* Every change after this generation is in the history. */
static int64_t find_complete_after(struct history *history)
{
    sqlite3_stmt *row =
        sql_query(history, "SELECT generation FROM generations ORDER BY generation DESC", NULL);
    int64_t oldest = 0;
    while (sql_step(history, row) && (!oldest || sqlite3_column_int64(row, 0) == oldest - 1))
        oldest = sqlite3_column_int64(row, 0);
    return oldest;
}

bool history_write_changes(struct history *history, struct history_question *question,
                           struct text folded_address, struct error *error)
{
    struct change_page *page = &question->page;
    struct place_in_history start = { 0 };
    struct buffer cursor = { 0 };
    if (!begin_page(history, question, &start, error))
        return false;
    json_put_integer(page->json, "recorded",
                     sql_number(history,
                                "SELECT max(generation) FROM generations WHERE generation <= ?",
                                SQL_VALUES(NUMBER(question->served))));
    json_put_integer(page->json, "complete_after", find_complete_after(history));
    json_open(page->json, "changes", '[');
    if (!folded_address.data)
        return end_page(history, page->json, &cursor,
                        put_all_changes(history, page, start, &cursor), error);
    sqlite3_stmt *rows = sql_query(
        history,
        CHANGE "FROM former INDEXED BY former_values CROSS JOIN generations "
               "ON generation = until WHERE kind = 8 AND name = ? AND until <= ? "
               "ORDER BY until DESC",
        SQL_VALUES(BYTES(folded_address), NUMBER(start.generation - (start.name.length > 0))));
    return end_page(history, page->json, &cursor, put_rows(history, page, rows, &cursor), error);
}

/* Each value that the older generation had, or lacked, and that was replaced by the newer's time.
 */
static sqlite3_stmt *query_replaced(struct history *history, uint64_t older, uint64_t newer,
                                    struct text after_name)
{
    return sql_query(history,
                     "SELECT " VERSION ", name FROM former INDEXED BY former_values WHERE kind = 8 "
                     "AND name > ?3 AND until > ?1 AND until <= ?2 AND since <= ?1 ORDER BY name",
                     SQL_VALUES(NUMBER(older), NUMBER(newer), BYTES(after_name)));
}

/* Steps to the next value that differs. The caller frees the addresses. */
static bool next_difference(struct history *history, sqlite3_stmt *row, uint64_t newer,
                            struct version pair[2])
{
    while (sql_step(history, row)) {
        pair[0] = take_version(row);
        pair[1] = find_version(history, sql_column(row, 3), newer);
        if (!versions_equal(&pair[0], &pair[1]))
            return true;
        free(pair[0].address);
        free(pair[1].address);
    }
    return false;
}

bool history_write_difference(struct history *history, struct history_question *question,
                              uint64_t from, uint64_t to, struct error *error)
{
    struct change_page *page = &question->page;
    struct place_in_history start = { 0 };
    struct buffer cursor = { 0 };
    if (!begin_page(history, question, &start, error))
        return false;
    bool goes_back = from > to;
    uint64_t newer = goes_back ? from : to;
    if (sql_number(history, "SELECT count(*) FROM generations WHERE generation IN (?, ?)",
                   SQL_VALUES(NUMBER(from), NUMBER(to))) != 1 + (from != to) &&
        !history->failure.message)
        error_set_kind(&history->failure, ERROR_GONE, "a generation has just been dropped");
    json_put_integer(page->json, "from", (int64_t)from);
    json_put_integer(page->json, "to", (int64_t)to);
    json_open(page->json, "changes", '[');
    sqlite3_stmt *row = query_replaced(history, goes_back ? to : from, newer, start.name);
    struct version pair[2];
    bool has_more;
    while ((has_more = next_difference(history, row, newer, pair)) && !change_page_is_full(page)) {
        json_open(page->json, NULL, '{');
        put_change(history, page, pair[goes_back], pair[!goes_back]);
        set_cursor(&cursor, (int64_t)newer, sql_column(row, 3));
    }
    for (size_t i = 0; has_more && i < COUNT_OF(pair); i++)
        free(pair[i].address);
    return end_page(history, page->json, &cursor, has_more, error);
}

bool history_knows(struct history *history, struct text folded_address, bool *is_known,
                   struct error *error)
{
    *is_known = sql_number(history,
                           "SELECT 1 FROM current WHERE kind = 8 AND name = ?1 UNION ALL SELECT 1 "
                           "FROM former INDEXED BY former_values WHERE kind = 8 AND name = ?1",
                           SQL_VALUES(BYTES(folded_address)));
    return sql_finish(history, "read", error);
}

bool history_count_difference(struct history *history, uint64_t older, uint64_t newer,
                              size_t *count, struct error *error)
{
    sqlite3_stmt *row = query_replaced(history, older, newer, TEXT(""));
    struct version pair[2];
    for (*count = 0; next_difference(history, row, newer, pair); ++*count) {
        free(pair[0].address);
        free(pair[1].address);
    }
    return sql_finish(history, "read", error);
}

static void put_generation(struct buffer *json, sqlite3_stmt *row, sqlite3_stmt *names,
                           struct history *history, bool *has_name)
{
    static const char *const counts[] = { "changes", "assets", "errors" };
    int64_t generation = sqlite3_column_int64(row, 0);
    json_open(json, NULL, '{');
    json_put_integer(json, "generation", generation);
    put_text(json, "time", sql_column(row, 1));
    put_text(json, "cause", sql_column(row, 2));
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        json_put_integer(json, counts[i], sqlite3_column_int64(row, 3 + (int)i));
    json_open(json, "names", '[');
    for (; *has_name && sqlite3_column_int64(names, 1) >= generation;
         *has_name = sql_step(history, names))
        if (sqlite3_column_int64(names, 1) == generation)
            put_text(json, NULL, sql_column(names, 0));
    buffer_add_string(json, "]}");
}

bool history_write_generations(struct history *history, struct history_question *question,
                               struct error *error)
{
    struct change_page *page = &question->page;
    struct place_in_history start = { 0 };
    struct buffer cursor = { 0 };
    if (!begin_page(history, question, &start, error))
        return false;
    json_put_integer(page->json, "served", (int64_t)question->served);
    json_open(page->json, "generations", '[');
    sqlite3_stmt *names = sql_query(
        history, "SELECT name, generation FROM names ORDER BY generation DESC, name", NULL);
    bool has_name = sql_step(history, names);
    sqlite3_stmt *row =
        sql_query(history,
                  "SELECT generation, " TIME_OF(
                      "time") ", cause, changes, assets, errors "
                              "FROM generations WHERE generation <= ? ORDER BY generation DESC",
                  SQL_VALUES(NUMBER(start.generation)));
    bool has_more;
    for (; (has_more = sql_step(history, row)) && !change_page_is_full(page); page->written++)
        put_generation(page->json, row, names, history, &has_name);
    if (has_more)
        set_cursor(&cursor, sqlite3_column_int64(row, 0), NO_TEXT);
    return end_page(history, page->json, &cursor, has_more, error);
}
