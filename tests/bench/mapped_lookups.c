/* mapped_lookups ADDRESS FOLDER LOOKUPS STORE...: copies what a mapped reader has into an LMDB
 * database in FOLDER, and prints how many assets that is. Each line of its input then names a
 * measure, and it prints the nanoseconds of CPU that one lookup took:
 *
 *     name, index or missing, and then assetd or lmdb
 *
 * The stores are in order of name, and the first is indexed. With 0 lookups it copies nothing.
 * Both sides get the same random lookups, and read the first byte of each value. LMDB has one read
 * transaction for all of them, keys that are folded and measured already, and full pages.
 *
 * Two more lines are for other measures. After `await ADDRESS TEXT` it waits until that value has
 * that text, and prints CLOCK_MONOTONIC in seconds. `sync` prints the generation. */
#include "clients/c/assetd.h"

#include <ctype.h>
#include <lmdb.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    ADDRESS_ROOM = 56,
    PATIENCE_MS = 60000,
};

/* They lie in the order of use, so that fetching them costs either side next to nothing. */
struct question {
    uint32_t length;
    uint32_t index;
    char address[ADDRESS_ROOM];
};

struct bench {
    struct assetd_reader *reader;
    const char *indexed_store;
    MDB_env *lmdb;
    MDB_dbi by_name;
    MDB_dbi by_index;
    struct question *assets;
    size_t asset_count;
    size_t indexed_count; /* Those come first. */
    struct question *questions;
    size_t question_count;
    unsigned short dice[2][3]; /* For each side. They roll alike. */
};

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "mapped_lookups: %s\n", what);
    exit(1);
}

static void check(int status)
{
    require(status == 0, mdb_strerror(status));
}

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void fold(struct question *question)
{
    for (char *c = question->address; *c; c++)
        *c = (char)tolower((unsigned char)*c);
}

static void list_store(struct bench *bench, const char *store)
{
    struct assetd_listing listing;
    require(assetd_reader_list(bench->reader, store, NULL, &listing) == ASSETD_FOUND, store);
    for (struct assetd_asset asset; assetd_listing_next(&listing, &asset);) {
        if (!(bench->asset_count & (bench->asset_count + 1)))
            bench->assets =
                reallocarray(bench->assets, 2 * bench->asset_count + 1, sizeof *bench->assets);
        require(bench->assets, "out of memory");
        struct question *entry = &bench->assets[bench->asset_count++];
        entry->index = asset.index;
        entry->length = (uint32_t)snprintf(entry->address, ADDRESS_ROOM, "%s:%s", store, asset.key);
        require(entry->length + 1 < ADDRESS_ROOM, "an address is too long");
    }
}

/* Appending in order fills each page, which makes for LMDB's smallest and quickest tree. */
static void put(MDB_txn *writing, MDB_dbi table, MDB_val key, struct assetd_asset asset)
{
    check(
        mdb_put(writing, table, &key, &(MDB_val){ asset.length, (void *)asset.json }, MDB_APPEND));
}

static void copy_to_lmdb(struct bench *bench, const char *folder)
{
    MDB_txn *writing;
    struct assetd_asset asset;
    check(mdb_env_create(&bench->lmdb));
    check(mdb_env_set_mapsize(bench->lmdb, (size_t)16 << 30));
    check(mdb_env_set_maxdbs(bench->lmdb, 2));
    check(mdb_env_open(bench->lmdb, folder, MDB_NOSYNC, 0600));
    check(mdb_txn_begin(bench->lmdb, NULL, 0, &writing));
    check(mdb_dbi_open(writing, "names", MDB_CREATE, &bench->by_name));
    check(mdb_dbi_open(writing, "indexes", MDB_CREATE | MDB_INTEGERKEY, &bench->by_index));
    for (size_t i = 0; i < bench->asset_count; i++) {
        struct question entry = bench->assets[i];
        require(assetd_reader_get(bench->reader, entry.address, &asset) == ASSETD_FOUND,
                "no value");
        fold(&entry);
        put(writing, bench->by_name, (MDB_val){ entry.length, entry.address }, asset);
    }
    for (uint32_t i = 0;
         assetd_reader_get_at(bench->reader, bench->indexed_store, i, &asset) == ASSETD_FOUND; i++)
        put(writing, bench->by_index, (MDB_val){ sizeof i, &i }, asset);
    check(mdb_txn_commit(writing));
}

static size_t ask_assetd(const struct bench *bench, bool is_by_index)
{
    size_t found = 0;
    struct assetd_asset asset;
    for (size_t i = 0; i < bench->question_count; i++) {
        const struct question *question = &bench->questions[i];
        if ((is_by_index
                 ? assetd_reader_get_at(bench->reader, bench->indexed_store, question->index,
                                        &asset)
                 : assetd_reader_get(bench->reader, question->address, &asset)) == ASSETD_FOUND)
            found += asset.json[0] == '{';
    }
    return found;
}

static size_t ask_lmdb(const struct bench *bench, bool is_by_index)
{
    size_t found = 0;
    MDB_txn *reading;
    MDB_val value;
    check(mdb_txn_begin(bench->lmdb, NULL, MDB_RDONLY, &reading));
    for (size_t i = 0; i < bench->question_count; i++) {
        struct question *question = &bench->questions[i];
        MDB_val key = is_by_index ? (MDB_val){ sizeof question->index, &question->index }
                                  : (MDB_val){ question->length, question->address };
        if (mdb_get(reading, is_by_index ? bench->by_index : bench->by_name, &key, &value) == 0)
            found += *(const char *)value.mv_data == '{';
    }
    mdb_txn_abort(reading);
    return found;
}

static double measure(struct bench *bench, const char *kind, bool is_lmdb)
{
    bool is_by_index = strcmp(kind, "index") == 0;
    bool is_missing = strcmp(kind, "missing") == 0;
    size_t choices = is_by_index ? bench->indexed_count : bench->asset_count;
    require(choices > 0, "there are no assets");
    for (size_t i = 0; i < bench->question_count; i++) {
        struct question *question = &bench->questions[i];
        *question = bench->assets[(size_t)nrand48(bench->dice[is_lmdb]) % choices];
        if (is_missing)
            question->address[question->length++] = '?';
        question->address[question->length] = '\0';
        if (is_lmdb)
            fold(question);
    }
    double started = now(CLOCK_THREAD_CPUTIME_ID);
    size_t found = is_lmdb ? ask_lmdb(bench, is_by_index) : ask_assetd(bench, is_by_index);
    double seconds = now(CLOCK_THREAD_CPUTIME_ID) - started;
    require(found == (is_missing ? 0 : bench->question_count), "a lookup went wrong");
    return seconds / (double)bench->question_count * 1e9;
}

static double await(struct assetd_reader *reader, const char *address, const char *text)
{
    struct pollfd watched = { .fd = assetd_reader_descriptor(reader), .events = POLLIN };
    struct assetd_asset asset;
    while (assetd_reader_get(reader, address, &asset) != ASSETD_FOUND ||
           !strstr(asset.json, text)) {
        require(poll(&watched, 1, PATIENCE_MS) > 0, "no change came");
        assetd_reader_update(reader);
    }
    return now(CLOCK_MONOTONIC);
}

static double obey(struct bench *bench, char *line)
{
    const char *verb = strsep(&line, " \n");
    const char *subject = line ? strsep(&line, " \n") : "";
    if (strcmp(verb, "await") == 0)
        return await(bench->reader, subject, line ? strsep(&line, "\n") : "");
    if (strcmp(verb, "sync") != 0)
        return measure(bench, verb, strcmp(subject, "lmdb") == 0);
    require(assetd_reader_sync(bench->reader, PATIENCE_MS, NULL), "the daemon does not answer");
    return (double)assetd_reader_describe(bench->reader).generation;
}

int main(int argc, char **argv)
{
    require(argc > 4, "usage: mapped_lookups ADDRESS FOLDER LOOKUPS STORE...");
    struct assetd_error error = { 0 };
    struct assetd_options options = { .address = argv[1], .timeout_ms = PATIENCE_MS };
    struct bench bench = { .reader = assetd_reader_open(options, NULL, &error),
                           .indexed_store = argv[4],
                           .question_count = strtoul(argv[3], NULL, 10) };
    require(bench.reader, error.message);
    for (int i = 4; bench.question_count && i < argc; i++) {
        list_store(&bench, argv[i]);
        if (i == 4)
            bench.indexed_count = bench.asset_count;
    }
    bench.questions = calloc(bench.question_count + 1, sizeof *bench.questions);
    require(bench.questions, "out of memory");
    if (bench.question_count)
        copy_to_lmdb(&bench, argv[2]);
    printf("%zu\n", bench.asset_count);
    for (char line[256]; fflush(stdout) == 0 && fgets(line, sizeof line, stdin);)
        printf("%f\n", obey(&bench, line));
    if (bench.lmdb)
        mdb_env_close(bench.lmdb);
    assetd_reader_close(bench.reader);
    free(bench.questions);
    free(bench.assets);
    return 0;
}
