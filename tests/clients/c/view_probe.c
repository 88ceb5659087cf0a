/* view_probe ADDRESS STORE KEEP SNAPSHOT TIMEOUT_MS: a live view that answers each line of its
 * input, whose words stand between tabs, with a line of JSON. An empty argument means none. */
#include "probing.h"

#include <time.h>

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static json_t *show_keys(struct assetd_keys keys)
{
    json_t *list = json_array();
    for (size_t i = 0; i < keys.count; i++)
        json_array_append_new(list, json_string(keys.keys[i]));
    return list;
}

static json_t *tick(struct assetd_live *view)
{
    struct assetd_changes changes = assetd_live_tick(view);
    struct assetd_live_status status = assetd_live_describe(view);
    return json_pack("{ss?sbsososo}", "cursor", or_none(status.cursor), "connected", status.is_live,
                     "added", show_keys(changes.added), "changed", show_keys(changes.changed),
                     "removed", show_keys(changes.removed));
}

static json_t *describe(const struct assetd_live *view)
{
    static const char *const origins[] = { NULL, "daemon", "kept", "snapshot" };
    struct assetd_live_status status = assetd_live_describe(view);
    return json_pack("{ss?ss?sbsoso}", "origin", origins[status.origin], "cursor",
                     or_none(status.cursor), "connected", status.is_live, "error",
                     show_error(&status.last_error), "file_error", show_error(&status.file_error));
}

static json_t *load(struct assetd_live *view, unsigned timeout_ms, double opened_ms)
{
    struct assetd_error error;
    if (!assetd_live_wait(view, timeout_ms, &error))
        return json_pack("{so}", "error", show_error(&error));
    double before_ms = now_ms();
    assetd_live_tick(view);
    double after_ms = now_ms();
    return json_pack("{sfsIsf}", "ms", after_ms - opened_ms, "count",
                     (json_int_t)assetd_live_count(view), "longest_tick_ms", after_ms - before_ms);
}

static json_t *values(const struct assetd_live *view)
{
    json_t *all = json_object();
    struct assetd_asset asset;
    for (size_t i = 0; assetd_live_at(view, i, &asset); i++)
        json_object_set_new(all, asset.key,
                            json_loads(asset.json, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL));
    return all;
}

/* The key and the value's bytes. null for a missing key, and false for any other outcome. */
static json_t *get(const struct assetd_live *view, const char *key)
{
    struct assetd_asset asset;
    enum assetd_outcome outcome = assetd_live_get(view, key, &asset);
    if (outcome == ASSETD_FOUND)
        return json_pack("[ss%]", asset.key, asset.json, asset.length);
    return outcome == ASSETD_MISSING ? json_null() : json_false();
}

static json_t *answer(struct assetd_live **view, char *line, double opened_ms)
{
    const char *verb = strsep(&line, "\t");
    if (strcmp(verb, "tick") == 0)
        return tick(*view);
    if (strcmp(verb, "values") == 0)
        return values(*view);
    if (strcmp(verb, "get") == 0)
        return get(*view, line);
    if (strcmp(verb, "describe") == 0)
        return describe(*view);
    if (strcmp(verb, "load") == 0)
        return load(*view, line ? (unsigned)strtoul(line, NULL, 10) : PATIENCE_MS, opened_ms);
    if (strcmp(verb, "wait") == 0)
        return await_readable(assetd_live_descriptor(*view));
    if (strcmp(verb, "close") != 0)
        return NULL;
    struct assetd_error error;
    bool is_kept = assetd_live_close(*view, &error);
    *view = NULL;
    return is_kept ? json_null() : show_error(&error);
}

int main(int argc, char **argv)
{
    if (argc != 6)
        return 2;
    double opened_ms = now_ms();
    struct assetd_live_options live = { .store = argv[2],
                                        .keep = or_none(argv[3]),
                                        .snapshot = or_none(argv[4]) };
    struct assetd_live *view = assetd_live_open(options_of(argv[1], argv[5]), live, NULL);
    if (!view)
        return 1;
    char *line = NULL;
    while (view && hear(&line))
        say(answer(&view, line, opened_ms));
    free(line);
    assetd_live_close(view, NULL);
    return 0;
}
