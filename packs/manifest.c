#include "packs/manifest.h"

#include "codecs/json/scan.h"
#include "codecs/model/version.h"

struct reader {
    struct json_document document;
    struct json_mark mark;
    struct manifest *manifest;
    problem_list *problems;
};

static void manifest_clear(void *object)
{
    struct manifest *manifest = object;
    free(manifest->file);
    free(manifest->name);
    free(manifest->version);
    list_each (relation, &manifest->relations) {
        free(relation->pack);
        free(relation->range);
    }
    list_clear(&manifest->relations);
    list_each (alias, &manifest->aliases) {
        free(alias->name);
        free(alias->version);
    }
    list_clear(&manifest->aliases);
    json_document_clear(&manifest->document);
}

static void complain(struct reader *reader, struct text value, const char *name, const char *wanted)
{
    struct place place = { .file = reader->manifest->file,
                           .position = json_locate(&reader->document, &reader->mark, value.data) };
    struct problem *problem =
        problem_new(PROBLEM_MANIFEST, place, "%s must be %s, so %.*s is ignored", name, wanted,
                    TEXT_SHOWN(value));
    problem->field = xstrdup(name);
    list_add(reader->problems, problem);
}

/* None if it is absent or null. */
static struct text member(const struct reader *reader, const char *name)
{
    struct text value = json_member(blob_text(reader->document.json), text_of(name));
    return is_json_null(value) ? NO_TEXT : value;
}

static bool is_placeholder(const char *string)
{
    return strstr(string, "${") != NULL;
}

static char *read_string(struct reader *reader, const char *name)
{
    struct text value = member(reader, name);
    char *string = json_string_copy(value);
    if (value.data && !string)
        complain(reader, value, name, "a string");
    if (string && (!*string || is_placeholder(string)))
        string_replace(&string, NULL);
    return string;
}

static bool read_flag(struct reader *reader, const char *name, bool fallback)
{
    struct text value = member(reader, name);
    if (text_equal(value, TEXT("true")) || text_equal(value, TEXT("false")))
        return value.data[0] == 't';
    if (value.data)
        complain(reader, value, name, "true or false");
    return fallback;
}

static char *read_range(struct reader *reader, struct text value, const char *name)
{
    char *range = json_string_copy(value);
    if (range && !is_placeholder(range) &&
        version_in_range(&(struct version){ 0 }, text_of(range)) != RANGE_MALFORMED)
        return range;
    if (!range || !is_placeholder(range))
        complain(reader, value, name, "version ranges such as \"*\" or \">=1.2.0\"");
    free(range);
    return xstrdup("*");
}

static void read_relations(struct reader *reader, const char *name, enum relation_kind kind)
{
    struct text value = member(reader, name);
    if (value.data && !is_json_object(value)) {
        complain(reader, value, name, "an object such as {\"Group:Name\": \"*\"}");
        return;
    }
    for (struct json_cursor entry = json_enter(value); json_step(&entry);) {
        struct text quoted = json_quoted_name(entry.name);
        struct relation relation = { .kind = kind, .pack = json_string_copy(quoted) };
        relation.position = json_locate(&reader->document, &reader->mark, quoted.data);
        relation.range = read_range(reader, entry.value, name);
        list_add(&reader->manifest->relations, relation);
    }
}

static void read_identity(struct reader *reader)
{
    struct manifest *manifest = reader->manifest;
    char *group = read_string(reader, "Group");
    manifest->name = read_string(reader, "Name");
    if (group && manifest->name)
        string_replace(&manifest->name, xformat("%s:%s", group, manifest->name));
    free(group);

    struct version unused;
    manifest->version = read_string(reader, "Version");
    if (manifest->version && !version_parse(text_of(manifest->version), &unused)) {
        complain(reader, member(reader, "Version"), "Version", "a version such as \"1.2.0\"");
        string_replace(&manifest->version, NULL);
    }
}

/* A sub-plugin that gives no group has that of the plugin around it. */
static void read_aliases(struct manifest *manifest, struct text plugin, const char *outer_group,
                         bool is_nested)
{
    char *own_group = json_string_copy(json_member(plugin, TEXT("Group")));
    char *name = json_string_copy(json_member(plugin, TEXT("Name")));
    const char *group = own_group ? own_group : outer_group;
    if (name && group && (is_nested || !*group))
        list_add(&manifest->aliases,
                 (struct alias){ xformat("%s:%s", group, name),
                                 json_string_copy(json_member(plugin, TEXT("Version"))) });
    struct text nested = json_member(plugin, TEXT("SubPlugins"));
    for (struct json_cursor element = json_enter(nested); json_step(&element);)
        read_aliases(manifest, element.value, group, true);
    free(own_group);
    free(name);
}

struct manifest *manifest_decode(struct text bytes, struct json_dialect dialect, const char *file,
                                 problem_list *problems)
{
    struct reader reader = { .problems = problems };
    if (!json_decode(bytes, dialect, (struct place){ .file = file }, &reader.document, problems))
        return NULL;
    struct manifest *manifest = reader.manifest = shared_new(sizeof *manifest, manifest_clear);
    manifest->file = xstrdup(file);
    read_identity(&reader);
    read_relations(&reader, "Dependencies", RELATION_REQUIRES);
    read_relations(&reader, "OptionalDependencies", RELATION_OPTIONAL);
    read_relations(&reader, "LoadBefore", RELATION_LOADS_BEFORE);
    manifest->is_disabled = read_flag(&reader, "DisabledByDefault", false);
    manifest->declares_assets = read_flag(&reader, "IncludesAssetPack", false);
    manifest->has_code = member(&reader, "Main").length > strlen("\"\"");
    manifest->denies_assets =
        !manifest->declares_assets &&
        (member(&reader, "IncludesAssetPack").data || member(&reader, "Main").data);
    read_aliases(manifest, blob_text(reader.document.json), NULL, false);
    manifest->document = reader.document;
    return manifest;
}
