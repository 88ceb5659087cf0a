/* schema: writes a schema for the files of each store, and annotations for Lua, and tells VS Code
 * to use them. */
#include "codecs/formats.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "config/trust.h"
#include "server/cli/loading.h"
#include "server/cli/output.h"
#include "store/editor/editor.h"

#include <errno.h>

#define SCHEMA_FOLDER ".vscode/assetd"
#define SETTINGS_FILE ".vscode/settings.json"
#define LUA_FOLDER SCHEMA_FOLDER "/lua"
#define LUA_SETTING "Lua.workspace.library"

/* Clears the content. */
static enum exit_status save(const char *folder, const char *name, struct buffer *content)
{
    char *path = path_resolve(folder, text_of(name));
    enum exit_status status = output_save(path, buffer_text(content));
    free(path);
    buffer_clear(content);
    return status;
}

static enum exit_status save_json(const char *folder, const char *name, struct buffer *json)
{
    struct buffer styled = { 0 };
    json_write_indented(&styled, buffer_text(json));
    buffer_clear(json);
    return save(folder, name, &styled);
}

static void put_associations(struct buffer *json, struct text old, const struct ruleset *rules)
{
    json_open(json, "json.schemas", '[');
    for (struct json_cursor other = json_enter(old); !other.in_object && json_step(&other);)
        if (!text_contains(json_member(other.value, TEXT("url")), TEXT(SCHEMA_FOLDER "/")))
            json_put_json(json, NULL, other.value);
    list_each (type, &rules->load_order) {
        if (strcmp((*type)->format->language, "json") != 0)
            continue;
        char *file = editor_schema_name(*type);
        char *url = xformat("./" SCHEMA_FOLDER "/%s", file);
        char *pattern = xformat("**/Server/%s%s**/*%s", (*type)->path, *(*type)->path ? "/" : "",
                                (*type)->extension);
        json_open(json, NULL, '{');
        json_put_strings(json, "fileMatch", &(string_list){ &pattern, 1, 1 });
        json_put_string(json, "url", url);
        buffer_add_char(json, '}');
        free(pattern);
        free(url);
        free(file);
    }
    buffer_add_char(json, ']');
}

static void put_file_types(struct buffer *json, struct text old, const struct ruleset *rules)
{
    string_list patterns = { 0 };
    list_add(&patterns, xstrdup("*.patch"));
    list_add(&patterns, xstrdup("*.put"));
    list_each (type, &rules->load_order)
        if (!text_is(text_of((*type)->extension), ".json"))
            list_add(&patterns, xformat("*%s", (*type)->extension));
    string_list_sort(&patterns);
    json_open(json, "files.associations", '{');
    if (is_json_object(old) && old.length > 2)
        buffer_add(json, (struct text){ old.data + 1, old.length - 2 });
    list_each (pattern, &patterns) {
        string_replace(pattern, xformat("**/Server/**/%s", *pattern));
        if (!json_member(old, text_of(*pattern)).data)
            json_put_string(json, *pattern, format_for_path(text_of(*pattern))->language);
    }
    buffer_add_char(json, '}');
    string_list_clear(&patterns);
}

static void put_lua_library(struct buffer *json, struct text old)
{
    /* Early versions of the language server took an object. */
    if (is_json_object(old)) {
        json_put_json(json, LUA_SETTING, old);
        return;
    }
    json_open(json, LUA_SETTING, '[');
    for (struct json_cursor other = json_enter_one_or_many(old); old.data && json_step(&other);)
        if (is_json_string(other.value) && !text_equal(json_unquote(other.value), TEXT(LUA_FOLDER)))
            json_put_json(json, NULL, other.value);
    json_put_string(json, NULL, LUA_FOLDER);
    buffer_add_char(json, ']');
}

/* False if writing the file anew would lose something of it, as it would comments. */
static bool read_settings(const char *folder, struct json_document *settings)
{
    char *path = path_resolve(folder, TEXT(SETTINGS_FILE));
    struct buffer bytes = { 0 };
    problem_list problems = { 0 };
    int failure = config_read_plain_file(path, &bytes);
    struct json_dialect dialect = { .max_depth = 128, .warn_if_game_rejects = true };
    bool is_safe = failure == ENOENT || (!failure &&
                                         json_decode(buffer_text(&bytes), dialect,
                                                     (struct place){ 0 }, settings, &problems) &&
                                         !problems.count);
    if (!is_safe)
        json_document_clear(settings);
    shared_list_clear(&problems);
    buffer_clear(&bytes);
    free(path);
    return is_safe;
}

static enum exit_status save_settings(const char *folder, const struct ruleset *rules)
{
    struct json_document document = { 0 };
    bool is_safe = read_settings(folder, &document);
    struct text old = blob_text(document.json);
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    for (struct json_cursor setting = json_enter(old); json_step(&setting);) {
        if (!text_equal(setting.name, TEXT("json.schemas")) &&
            !text_equal(setting.name, TEXT("files.associations")) &&
            !text_equal(setting.name, TEXT(LUA_SETTING))) {
            json_put_escaped(&json, setting.name);
            buffer_add(&json, setting.value);
        }
    }
    put_associations(&json, json_member(old, TEXT("json.schemas")), rules);
    put_file_types(&json, json_member(old, TEXT("files.associations")), rules);
    put_lua_library(&json, json_member(old, TEXT(LUA_SETTING)));
    buffer_add_char(&json, '}');
    json_document_clear(&document);
    if (!is_safe)
        output_fail(EXIT_FINE,
                    SETTINGS_FILE " has comments or errors, so it was left alone; copy the "
                                  "settings into it from " SCHEMA_FOLDER "/settings.json");
    return save_json(folder, is_safe ? SETTINGS_FILE : SCHEMA_FOLDER "/settings.json", &json);
}

static enum exit_status save_annotations(const char *folder, const struct ruleset *rules)
{
    struct buffer lua = { 0 };
    lua_annotations_write(&lua, rules);
    return save(folder, LUA_FOLDER "/assetd-types.lua", &lua);
}

/* A file that is a link is replaced, so only the folders and the file that is read can lead out. */
static bool may_write(const struct config *config)
{
    static const char *const names[] = { SCHEMA_FOLDER, LUA_FOLDER, SETTINGS_FILE };
    struct error error = { 0 };
    for (size_t i = 0; !error.message && i < COUNT_OF(names); i++) {
        char *path = path_resolve(config->folder, text_of(names[i]));
        if (!trust_check_path(config, NULL, "would write to", path, &error))
            output_fail(EXIT_USAGE, "%s", error.message);
        free(path);
    }
    bool ok = !error.message;
    error_clear(&error);
    return ok;
}

enum exit_status run_schema(struct invocation *invocation)
{
    invocation->request.packs = invocation->operands;
    const struct config *config = cli_configure(invocation, true);
    if (!config || (!invocation->out && !may_write(config))) {
        shared_unref(config);
        return EXIT_USAGE;
    }
    const char *folder = invocation->out ? invocation->out : config->folder;
    struct generation generation = cli_load(config);
    enum exit_status status = EXIT_FINE;
    for (size_t i = 0; status == EXIT_FINE && i < config->rules->load_order.count; i++) {
        struct buffer json = { 0 };
        char *name = editor_schema_name(config->rules->load_order.items[i]);
        string_replace(&name, xformat(SCHEMA_FOLDER "/%s", name));
        editor_schema_write(&json, generation.registry, config->rules->load_order.items[i]);
        status = save_json(folder, name, &json);
        free(name);
    }
    if (status == EXIT_FINE)
        status = save_annotations(folder, config->rules);
    if (status == EXIT_FINE)
        status = save_settings(folder, config->rules);
    generation_clear(&generation);
    shared_unref(config);
    return status;
}
