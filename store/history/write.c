/* Adding a generation to the history, taking one back, dropping old ones, and naming them. */
#include "store/history/history.h"

#include "store/history/sql.h"

static void hold_content(struct history *history, const struct content_hash *hash,
                         struct text content)
{
    sql_run(
        history,
        "INSERT INTO contents VALUES (?, 1, ?) ON CONFLICT (hash) DO UPDATE SET uses = uses + 1",
        SQL_VALUES(BYTES(content_hash_text(hash)), BYTES(content)));
}

/* `rows` gives a hash for each use that ends. */
static void release_contents(struct history *history, sqlite3_stmt *rows)
{
    while (sql_step(history, rows)) {
        const struct sql_value *hash = SQL_VALUES(BYTES(sql_column(rows, 0)));
        if (!sql_run(history, "DELETE FROM contents WHERE hash = ? AND uses <= 1", hash))
            sql_run(history, "UPDATE contents SET uses = uses - 1 WHERE hash = ?", hash);
    }
}

struct writing {
    struct history *history;
    const struct history_entry *entry;
    uint64_t checksum;
    size_t change_count;
};

/* Returns whether the content of the value that goes is stored. */
static bool store_former_value(struct history *history, const struct part *old, struct text before)
{
    if (sql_number(history, "SELECT is_stored FROM current WHERE kind = 8 AND name = ?",
                   SQL_VALUES(BYTES(old->name))))
        return true;
    struct content_hash hash = hash_content(before);
    bool is_known = before.data && !memcmp(hash.bytes, old->hash.bytes, sizeof hash.bytes);
    if (is_known)
        hold_content(history, &hash, before);
    return is_known;
}

static void retire(struct writing *writing, const struct part *old, struct value_change change)
{
    struct history *history = writing->history;
    bool is_stored = old->kind == PART_VALUE ? store_former_value(history, old, change.before)
                                             : old->has_content;
    if (!sql_run(history,
                 "INSERT INTO former SELECT ?1, kind, name, since, hash, ?4, ?5, ?6, detail "
                 "FROM current WHERE kind = ?2 AND name = ?3 AND since < ?1",
                 SQL_VALUES(NUMBER(writing->entry->head.generation), NUMBER(old->kind),
                            BYTES(old->name), NUMBER(is_stored), NUMBER(change.kind),
                            STRING(text_of(change.cause)))) &&
        is_stored)
        release_contents(history, sql_query(history, "SELECT ?",
                                            SQL_VALUES(BYTES(content_hash_text(&old->hash)))));
    if (!sql_run(history,
                 "DELETE FROM current WHERE kind = ? AND name = ? AND hash IS ? AND detail = ?",
                 SQL_VALUES(NUMBER(old->kind), BYTES(old->name), BYTES(part_hash(old)),
                            BYTES(old->detail))))
        sql_fail_as_damaged(history, "a part of the newest generation is missing");
    writing->checksum -= old->checksum;
}

static void note_absence(struct writing *writing, struct text name, struct value_change change)
{
    sql_run(writing->history,
            "INSERT INTO former VALUES (?1, 8, ?2, "
            "coalesce((SELECT max(until) FROM former WHERE kind = 8 AND name = ?2), 0), "
            "NULL, 0, ?3, ?4, NULL)",
            SQL_VALUES(NUMBER(writing->entry->head.generation), BYTES(name), NUMBER(change.kind),
                       STRING(text_of(change.cause))));
}

static void insert(struct writing *writing, const struct part *part)
{
    bool is_stored = part->has_content && (part->kind != PART_VALUE || writing->entry->follows);
    if (is_stored)
        hold_content(writing->history, &part->hash, part->content);
    sql_run(writing->history, "INSERT INTO current VALUES (?, ?, ?, ?, ?, ?)",
            SQL_VALUES(NUMBER(part->kind), BYTES(part->name),
                       NUMBER(writing->entry->head.generation), BYTES(part_hash(part)),
                       NUMBER(is_stored), BYTES(part->detail)));
    writing->checksum += part->checksum;
}

/* `named` is one of the other two, of which either may be NULL. */
static void replace(struct writing *writing, const struct part *named, const struct part *old,
                    const struct part *new)
{
    const struct history_entry *entry = writing->entry;
    bool is_change = named->kind == PART_VALUE && entry->follows;
    struct value_change change =
        is_change ? entry->explain(entry->context, named->name) : (struct value_change){ 0 };
    writing->change_count += is_change;
    if (old)
        retire(writing, old, change);
    else if (is_change)
        note_absence(writing, named->name, change);
    if (new)
        insert(writing, new);
    free(change.cause);
}

static void write_parts(struct writing *writing)
{
    const part_list *gone = &writing->entry->delta->gone;
    const part_list *added = &writing->entry->delta->added;
    for (size_t i = 0, j = 0;
         (i < gone->count || j < added->count) && !writing->history->failure.message;) {
        int order = i == gone->count    ? 1
                    : j == added->count ? -1
                                        : part_compare(&gone->items[i], &added->items[j]);
        const struct part *old = order <= 0 ? &gone->items[i++] : NULL;
        const struct part *new = order >= 0 ? &added->items[j++] : NULL;
        replace(writing, order <= 0 ? old : new, old, new);
    }
}

static void write_generation(const struct writing *writing)
{
    struct history *history = writing->history;
    const struct history_entry *entry = writing->entry;
    struct sql_value generation = NUMBER(entry->head.generation);
    if (entry->follows != entry->head.generation)
        sql_run(history, "UPDATE generations SET ended = ? WHERE generation = ?",
                SQL_VALUES(NUMBER(entry->time_ms), NUMBER(entry->follows)));
    sql_run(history,
            "INSERT INTO generations VALUES (?, ?, NULL, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
            "SET checksum = excluded.checksum, rolled_back_to = excluded.rolled_back_to",
            SQL_VALUES(generation, NUMBER(entry->time_ms), NUMBER(writing->checksum),
                       NUMBER(entry->head.rolled_back_to), STRING(text_of(entry->cause)),
                       NUMBER(writing->change_count), NUMBER(entry->asset_count),
                       NUMBER(entry->error_count)));
    list_each (lost, &entry->lost_numbers)
        sql_run(history, "INSERT INTO lost_numbers VALUES (?, ?, ?, ?, ?)",
                SQL_VALUES(generation, STRING(text_of(entry->ledger_id)), BYTES(lost->address),
                           NUMBER(lost->index), NUMBER(entry->is_rollback)));
}

static void take_back(struct history *history, uint64_t generation)
{
    const struct sql_value *kept = SQL_VALUES(NUMBER(generation));
    if (!sql_run(history, "DELETE FROM generations WHERE generation > ?", kept))
        return;
    release_contents(history, sql_query(history,
                                        "SELECT hash FROM current WHERE since > ?1 AND is_stored "
                                        "UNION ALL SELECT hash FROM former "
                                        "WHERE until > ?1 AND since > ?1 AND is_stored",
                                        kept));
    sql_run(history, "DELETE FROM current WHERE since > ?", kept);
    sql_run(history,
            "INSERT INTO current SELECT kind, name, since, hash, is_stored, detail FROM former "
            "WHERE until > ?1 AND since <= ?1 AND detail IS NOT NULL",
            kept);
    sql_run(history, "DELETE FROM former WHERE until > ?", kept);
    sql_run(history, "DELETE FROM lost_numbers WHERE generation > ?", kept);
    sql_run(history, "DELETE FROM names WHERE generation > ?", kept);
    sql_run(history, "UPDATE generations SET ended = NULL WHERE generation = ?", kept);
}

/* A commit whose sync fails is in the log all the same, and would count after a restart. The next
 * page that is written takes its place, so each write has at least one. */
#define WRITE_A_PAGE "PRAGMA user_version = " HISTORY_FORMAT

static void begin(struct history *history, bool must_outlast_power)
{
    sql_execute(history,
                must_outlast_power ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
    /* The cache is for large writes, and sql_finish lets it go again. */
    sql_execute(history, "PRAGMA cache_size = -32768; BEGIN IMMEDIATE; " WRITE_A_PAGE);
}

static bool end(struct history *history, struct error *error)
{
    if (sql_finish(history, "write", error))
        return true;
    if (error->kind == ERROR_OTHER)
        sqlite3_exec(history->db, "PRAGMA synchronous = OFF; " WRITE_A_PAGE, NULL, NULL, NULL);
    return false;
}

bool history_write(struct history *history, const struct history_entry *entry, struct error *error)
{
    struct writing writing = { .history = history, .entry = entry };
    begin(history, entry->must_outlast_power);
    take_back(history, entry->follows);
    if ((uint64_t)sql_number(history, "SELECT max(generation) FROM generations", NULL) !=
        entry->follows)
        sql_fail_as_damaged(history, "its newest generation is missing");
    writing.checksum =
        (uint64_t)sql_number(history, "SELECT checksum FROM generations WHERE generation = ?",
                             SQL_VALUES(NUMBER(entry->follows)));
    write_parts(&writing);
    write_generation(&writing);
    return end(history, error);
}

bool history_take_back(struct history *history, uint64_t generation, struct error *error)
{
    begin(history, true);
    take_back(history, generation);
    return end(history, error);
}

/* A former part stays while a generation is kept that had it, or that replaced it. */
static void drop_generation(struct history *history, int64_t generation)
{
    const struct sql_value *own = SQL_VALUES(NUMBER(generation));
    sql_run(history, "DELETE FROM generations WHERE generation = ?", own);
    int64_t below = sql_number(
        history, "SELECT coalesce(max(generation), -1) FROM generations WHERE generation < ?", own);
    int64_t above =
        sql_number(history, "SELECT min(generation) FROM generations WHERE generation > ?", own);
    const struct sql_value *range = SQL_VALUES(NUMBER(generation), NUMBER(above), NUMBER(below));
#define UNNEEDED "FROM former WHERE until >= ?1 AND until < ?2 AND since > ?3"
    release_contents(history, sql_query(history, "SELECT hash " UNNEEDED " AND is_stored", range));
    sql_run(history, "DELETE " UNNEEDED, range);
}

static size_t bytes_in_use(struct history *history)
{
    int64_t pages = sql_number(history, "PRAGMA page_count", NULL) -
                    sql_number(history, "PRAGMA freelist_count", NULL);
    return (size_t)(pages * sql_number(history, "PRAGMA page_size", NULL));
}

/* The oldest that may go, if it should. Otherwise 0. */
static int64_t find_surplus(struct history *history, struct history_bounds bounds)
{
    sqlite3_stmt *row = sql_query(
        history,
        "SELECT generation, ended FROM generations WHERE ended IS NOT NULL "
        "AND generation NOT IN (SELECT generation FROM names) AND generation != "
        "(SELECT rolled_back_to FROM generations ORDER BY generation DESC) ORDER BY generation",
        NULL);
    if (!sql_step(history, row))
        return 0;
    int64_t generation = sqlite3_column_int64(row, 0);
    bool is_old = sqlite3_column_int64(row, 1) < bounds.oldest_ms;
    sqlite3_reset(row);
    return is_old || bytes_in_use(history) > bounds.bytes ? generation : 0;
}

bool history_prune(struct history *history, struct history_bounds bounds, size_t *bytes_left,
                   struct error *error)
{
    if (find_surplus(history, bounds)) {
        begin(history, false);
        for (int64_t generation; (generation = find_surplus(history, bounds));)
            drop_generation(history, generation);
        sql_execute(history, "PRAGMA incremental_vacuum");
    }
    *bytes_left = bytes_in_use(history);
    return end(history, error);
}

bool history_name(struct history *history, struct text name, uint64_t generation, uint64_t *former,
                  struct error *error)
{
    begin(history, true);
    *former = (uint64_t)sql_number(history, "SELECT generation FROM names WHERE name = ?",
                                   SQL_VALUES(STRING(name)));
    sql_run(history, "DELETE FROM names WHERE name = ?", SQL_VALUES(STRING(name)));
    if (generation)
        sql_run(history, "INSERT INTO names VALUES (?, ?)",
                SQL_VALUES(STRING(name), NUMBER(generation)));
    if (sql_number(history, "SELECT count(*) FROM names", NULL) > MAX_GENERATION_NAMES)
        error_set(&history->failure, "limit: it has %d names already", MAX_GENERATION_NAMES);
    return end(history, error);
}
