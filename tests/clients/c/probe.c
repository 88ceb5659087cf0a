/* probe ADDRESS FILE TIMEOUT_MS: a mapped reader that answers each line of its input, whose words
 * stand between tabs, with a line of JSON. An empty argument means none. Its first line is null, or
 * the error for which it could not open. */
#include "probing.h"

/* It does not update, so it shows what the last lookup saw. */
static json_t *describe(const struct assetd_reader *reader)
{
    struct assetd_reader_status status = assetd_reader_describe(reader);
    return json_pack("{sssssisbso}", "cursor", status.cursor, "ledger_id", status.ledger_id,
                     "ledger_changes", status.ledger_changes, "has_snapshot", status.has_snapshot,
                     "error", show_error(&status.last_error));
}

static json_t *generation_of(const struct assetd_reader *reader)
{
    uint64_t generation = assetd_reader_describe(reader).generation;
    return generation ? json_integer((json_int_t)generation) : json_null();
}

static json_t *list(const struct assetd_reader *reader, const char *store, const char *tag)
{
    struct assetd_listing listing;
    if (assetd_reader_list(reader, store, tag, &listing) != ASSETD_FOUND)
        return json_false();
    json_t *keys = json_array();
    for (struct assetd_asset asset; assetd_listing_next(&listing, &asset);)
        json_array_append_new(keys, json_string(asset.key));
    return keys;
}

static json_t *look_up(const struct assetd_reader *reader, const char *verb, char *subject,
                       const char *other)
{
    struct assetd_asset asset;
    if (strcmp(verb, "keys") == 0)
        return list(reader, subject, NULL);
    if (strcmp(verb, "key") == 0) {
        assetd_reader_get_at(reader, subject, (uint32_t)strtoul(other, NULL, 10), &asset);
        return asset.key ? json_string(asset.key) : json_null();
    }
    if (strcmp(verb, "tagged") == 0 || strcmp(verb, "has") == 0) {
        const char *store = strsep(&subject, "@");
        return strcmp(verb, "tagged") == 0
                   ? list(reader, store, subject)
                   : json_boolean(assetd_reader_has_tag(reader, store, subject, other) ==
                                  ASSETD_FOUND);
    }
    enum assetd_outcome outcome = assetd_reader_get(reader, subject, &asset);
    if (strcmp(verb, "index") == 0)
        return asset.index == ASSETD_NO_INDEX ? json_null() : json_integer(asset.index);
    if (outcome == ASSETD_FOUND)
        return json_stringn(asset.json, asset.length);
    return outcome == ASSETD_MISSING ? json_null() : json_false();
}

static json_t *answer(struct assetd_reader *reader, char *line)
{
    const char *verb = strsep(&line, "\t");
    char *subject = strsep(&line, "\t");
    if (strcmp(verb, "sync") == 0) {
        unsigned timeout_ms = subject ? (unsigned)strtoul(subject, NULL, 10) : PATIENCE_MS;
        return assetd_reader_sync(reader, timeout_ms, NULL) ? generation_of(reader) : json_null();
    }
    if (strcmp(verb, "describe") == 0)
        return describe(reader);
    if (strcmp(verb, "wait") == 0)
        return await_readable(assetd_reader_descriptor(reader));
    assetd_reader_update(reader);
    if (strcmp(verb, "status") != 0)
        return subject ? look_up(reader, verb, subject, line ? line : "") : NULL;
    struct assetd_reader_status status = assetd_reader_describe(reader);
    return json_pack("{sbsbso}", "connected", status.is_live, "shared", status.is_shared,
                     "generation", generation_of(reader));
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    struct assetd_error error = { 0 };
    struct assetd_reader *reader =
        assetd_reader_open(options_of(argv[1], argv[3]), or_none(argv[2]), &error);
    say(show_error(&error));
    char *line = NULL;
    while (reader && hear(&line))
        say(answer(reader, line));
    free(line);
    assetd_reader_close(reader);
    return 0;
}
