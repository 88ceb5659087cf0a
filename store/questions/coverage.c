#include "store/questions/coverage.h"

#include "codecs/json/write.h"
#include "store/verdict.h"

enum extent {
    CHECKED,
    CHECKED_IN_PART,
    NOT_CHECKED,
    FOREIGN,
    EXTENT_COUNT,
};

static const struct {
    const char *name;
    enum extent extent;
    const char *advice;
} gaps[GAP_COUNT] = {
    [GAP_NO_CHECK] = { "no-check", NOT_CHECKED, "not checked: assetd has no check for their kind" },
    [GAP_UNREAD] = { "unread", NOT_CHECKED,
                     "not checked: they cannot be read, or are over a limit" },
    [GAP_FOREIGN] = { "plugin", FOREIGN,
                      "no store reads them, as with a plugin's own files: only their syntax was "
                      "checked" },
    [GAP_SYNTAX_ONLY] = { "syntax-only", NOT_CHECKED,
                          "not checked beyond their syntax: assetd has no rules for worlds and "
                          "instances" },
    [GAP_NO_SCHEMAS] = { "no-schemas", CHECKED_IN_PART,
                         "no schemas: members were not checked; give the game's with --schemas DIR "
                         "(see docs/modding/schemas.md)" },
    [GAP_NO_SCHEMA] = { "no-schema", CHECKED_IN_PART,
                        "the schemas lack their store, or a part of it: those members were not "
                        "checked; export them again" },
    [GAP_UNKNOWN_TYPE] = { "unknown-type", CHECKED_IN_PART,
                           "objects of an unknown type were not checked; export the schemas with "
                           "the mod's plugins installed" },
    [GAP_ABSENT_BASE] = { "absent-base", CHECKED_IN_PART,
                          "what depends on the content of an absent parent, template or import was "
                          "not checked; add its pack, such as Assets.zip" },
    [GAP_PATCH_MEMBERS] = { "patch-members", CHECKED_IN_PART,
                            "batches, Hytalor's patches and patches outside stores: the members "
                            "that they write were not checked against the game's schemas" },
    [GAP_LIMIT] = { "limit", CHECKED_IN_PART,
                    "checking stopped at a limit; mend what is reported, and check again" },
};

struct coverage {
    size_t files[EXTENT_COUNT];
    string_list by_gap[GAP_COUNT];
};

static void measure(struct coverage *coverage, const struct registry *registry)
{
    table_each (const struct verdict, verdict, &registry->verdicts) {
        enum extent extent = CHECKED;
        for (size_t gap = 0; gap < GAP_COUNT; gap++) {
            if (!(verdict->gaps >> gap & 1))
                continue;
            list_add(&coverage->by_gap[gap], text_copy(verdict->item.name));
            extent = gaps[gap].extent > extent ? gaps[gap].extent : extent;
        }
        coverage->files[extent]++;
    }
}

static size_t count_checked(const struct coverage *coverage)
{
    return coverage->files[CHECKED] + coverage->files[CHECKED_IN_PART];
}

void coverage_write_text(struct buffer *out, const struct registry *registry, bool lists_files)
{
    struct coverage coverage = { 0 };
    measure(&coverage, registry);
    buffer_format(out, "Checked %zu of ", count_checked(&coverage));
    buffer_add_count(out, count_checked(&coverage) + coverage.files[NOT_CHECKED], "file");
    if (coverage.files[CHECKED_IN_PART])
        buffer_format(out, ", %zu only in part", coverage.files[CHECKED_IN_PART]);
    if (coverage.files[FOREIGN])
        buffer_format(out, "; the game does not read %zu more", coverage.files[FOREIGN]);
    buffer_add_string(out, ".\n");
    for (size_t gap = 0; gap < GAP_COUNT; gap++) {
        string_list *files = &coverage.by_gap[gap];
        if (files->count)
            buffer_format(out, "%7zu  %s\n", files->count, gaps[gap].advice);
        if (lists_files) {
            string_list_sort(files);
            list_each (file, files) {
                buffer_add_string(out, "           ");
                buffer_add_printable(out, text_of(*file));
                buffer_add_char(out, '\n');
            }
        }
        string_list_clear(files);
    }
    if (!registry_knows_the_game(registry))
        buffer_add_string(out, "No outline: names that the game itself may define, such as "
                               "translations, were not checked; give one with --outline FILE (see "
                               "docs/modding/outlines.md).\n");
    if (pack_order_find(registry->packs, TEXT(GAME_PACK)))
        buffer_add_string(out, "The files of " GAME_PACK " were loaded, and are not counted.\n");
}

void coverage_write_json(struct buffer *json, const char *name, const struct registry *registry,
                         bool lists_files)
{
    struct coverage coverage = { 0 };
    measure(&coverage, registry);
    json_open(json, name, '{');
    json_put_integer(json, "checked", (int64_t)count_checked(&coverage));
    json_put_integer(json, "in_part", (int64_t)coverage.files[CHECKED_IN_PART]);
    json_put_integer(json, "not_checked", (int64_t)coverage.files[NOT_CHECKED]);
    json_put_integer(json, "plugin_files", (int64_t)coverage.files[FOREIGN]);
    json_put_bool(json, "schemas", registry->rules->game_schemas != NULL);
    json_put_bool(json, "base_game", registry_knows_the_game(registry));
    json_open(json, "gaps", '[');
    for (size_t gap = 0; gap < GAP_COUNT; gap++) {
        string_list *files = &coverage.by_gap[gap];
        if (!files->count)
            continue;
        json_open(json, NULL, '{');
        json_put_string(json, "reason", gaps[gap].name);
        json_put_integer(json, "count", (int64_t)files->count);
        json_put_string(json, "message", gaps[gap].advice);
        if (lists_files) {
            string_list_sort(files);
            json_put_strings(json, "files", files);
        }
        buffer_add_char(json, '}');
        string_list_clear(files);
    }
    buffer_add_string(json, "]}");
}
