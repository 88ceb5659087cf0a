#include "config/config.h"

#include "codecs/base/parallel.h"
#include "codecs/formats.h"
#include "codecs/scene/component.h"
#include "config/profile.h"
#include "config/sections.h"
#include "config/top_settings.h"
#include "config/trust.h"
#include "packs/disk/files.h"

#include <errno.h>
#include <inttypes.h>

enum {
    MAX_CONFIG_BYTES = 4 << 20
};

static void forget_packs(struct config *config)
{
    list_each (listed, &config->packs.listed) {
        free(listed->path);
        free(listed->origin);
    }
    list_clear(&config->packs.listed);
    string_list_clear(&config->packs.mods);
}

static void config_clear(void *object)
{
    struct config *config = object;
    free(config->file);
    free(config->folder);
    shared_unref(config->yaml);
    shared_unref(config->rules);
    buffer_clear(&config->rule_settings);
    buffer_clear(&config->added_stores);
    forget_packs(config);
    string_list_clear(&config->packs.disabled);
    string_list_clear(&config->packs.enabled);
    string_list_clear(&config->packs.mod_order);
    string_list_clear(&config->packs.pack_folders);
    free(config->packs.base_pack);
    string_list_clear(&config->packs.provided);
    string_list_clear(&config->outlines);
    list_clear(&config->outline_stamps);
    free(config->schemas.given);
    free(config->schemas.folder);
    shared_list_clear(&config->warnings);
    free(config->state);
    free(config->ledger_id);
    endpoint_list_clear(&config->listen);
    free(config->token_file);
    string_list_clear(&config->http_hosts);
    publish_target_clear(&config->publish);
    table_clear(&config->permissions);
    media_settings_clear(&config->media);
    list_each (file, &config->schema_files) {
        free(file->path);
        shared_unref(file->bytes);
    }
    list_clear(&config->schema_files);
}

static bool apply_file(struct config *config, struct yaml_file *file)
{
    struct given root = { .file = file, .value = yaml_file_root(file), .config = config };
    return !root.value || settings_read(&root, top_settings, config);
}

static bool apply_text(struct config *config, const char *name, struct text yaml,
                       struct error *error)
{
    struct yaml_file file;
    bool ok = yaml_file_parse(&file, name, yaml, error) && apply_file(config, &file);
    yaml_file_clear(&file);
    return ok;
}

static bool apply_defaults(struct config *config, struct error *error)
{
    struct buffer defaults = { 0 };
    config_write_defaults(&defaults);
    bool ok = apply_text(config, "defaults", buffer_text(&defaults), error) &&
              apply_text(config, "components", builtin_components(), error);
    table_each (struct component_type, type, &config->rules->components)
        type->is_builtin = true;
    buffer_clear(&defaults);
    return ok;
}

static bool apply_profile(struct config *config, struct yaml_file *file)
{
    const yaml_node_t *name = yaml_find(file, yaml_file_root(file), "profile");
    if (!name && yaml_find(file, yaml_file_root(file), "stores"))
        return true;
    struct text profile = profile_find(name ? yaml_text(name) : TEXT(DEFAULT_PROFILE));
    if (!profile.data)
        return yaml_fail(file, name, "unknown profile \"%.*s\"; the only one is " DEFAULT_PROFILE,
                         TEXT_SHOWN(yaml_text(name).data ? yaml_text(name) : TEXT("...")));
    return apply_text(config, "profile", profile, file->error);
}

static bool add_listener(struct config *config, const char *address, struct error *error)
{
    struct endpoint endpoint;
    if (!endpoint_parse(text_of(address), NULL, &endpoint, error))
        return false;
    list_add(&config->listen, endpoint);
    return true;
}

static bool choose_listeners(struct config *config, const struct config_request *request,
                             struct error *error)
{
    if (request->listen.count)
        endpoint_list_clear(&config->listen);
    config->listen_is_from_file = config->listen.count > 0;
    list_each (address, &request->listen)
        if (!add_listener(config, *address, error))
            return false;
    if (config->listen.count)
        return true;
    list_add(
        &config->listen,
        (struct endpoint){ ENDPOINT_UNIX, path_resolve(config->state, TEXT("assetd.sock")), 0 });
    return add_listener(config, DEFAULT_TCP_ENDPOINT, error) &&
           add_listener(config, DEFAULT_HTTP_ENDPOINT, error);
}

static bool add_store(struct config *config, const struct added_store *store, struct error *error)
{
    if (ruleset_find(config->rules, text_of(store->name)))
        return true;
    config->reads_for_client = true;
    buffer_format(&config->rule_settings, "%s=%s;", store->name, store->definition);
    record_put_string(&config->added_stores, store->name);
    record_put_string(&config->added_stores, store->definition);
    struct yaml_file file;
    bool ok =
        yaml_file_parse(&file, store->name, text_of(store->definition), error) &&
        (yaml_file_root(&file) || error_set(error, "the store %s needs a path", store->name)) &&
        read_one_store(&(struct given){ &file, .value = yaml_file_root(&file), .config = config },
                       text_of(store->name));
    yaml_file_clear(&file);
    return ok;
}

static bool apply_request(struct config *config, const struct config_request *request,
                          struct error *error)
{
    if (request->has_only_these_packs)
        forget_packs(config);
    list_each (path, &request->packs)
        config_add_pack(config, (struct listed_pack){ .path = path_resolve(NULL, text_of(*path)) });
    list_each (path, &request->mods)
        list_add(&config->packs.mods, path_resolve(NULL, text_of(*path)));
    list_each (path, &request->outlines)
        list_add(&config->outlines, path_resolve(NULL, text_of(*path)));
    list_each (rule, &request->ignored)
        if (!config_ignore(config, text_of(*rule), error))
            return false;
    if (request->schemas)
        string_replace(&config->schemas.given, path_resolve(NULL, text_of(request->schemas)));
    if (request->state)
        string_replace(&config->state, path_resolve(NULL, text_of(request->state)));
    if (request->token_file)
        string_replace(&config->token_file, path_resolve(NULL, text_of(request->token_file)));
    config->overridden.state = request->state != NULL;
    config->overridden.token_file = request->token_file != NULL;
    config->overridden.listen = request->listen.count > 0;
    if (request->logs_json)
        config->log_format = LOG_JSON;
    config->rules->partial = config->rules->partial || request->partial;
    for (size_t i = 0; request->stores && i < request->stores->count; i++)
        if (!add_store(config, &request->stores->items[i], error))
            return false;
    return choose_listeners(config, request, error);
}

/* A typo in a path must not start a server on which every block is a placeholder. */
static bool check_packs(const struct config *config, const struct config_request *request,
                        struct error *error)
{
    bool has_packs = config->packs.listed.count || config->packs.mods.count;
    if (!has_packs && !config->file)
        return error_set(error, "no packs to load; name one, or give --mods DIR or -c FILE");
    if (!has_packs && config->is_empty)
        return error_set(error,
                         "%s:1:1: the file is empty, so there are no packs to load; list them "
                         "in it, as in `packs: [base]`",
                         config->file);
    struct file_status status;
    list_each (listed, &config->packs.listed) {
        int failure = path_status(listed->path, LINKS_FOLLOWED, &status);
        const char *fault = failure ? errno_text(failure) : NULL;
        if (!fault && status.kind != PATH_FOLDER && !path_names_archive(text_of(listed->path)))
            fault = "a pack is a folder, a .zip or a .jar";
        if (fault)
            return error_set(error, "%s%scannot find the pack %s: %s",
                             listed->origin ? listed->origin : "", listed->origin ? ": " : "",
                             listed->path, fault);
    }
    for (size_t i = config->packs.mods.count - request->mods.count; i < config->packs.mods.count;
         i++) {
        const char *path = config->packs.mods.items[i];
        int failure = path_status(path, LINKS_FOLLOWED, &status);
        if (!failure && status.kind != PATH_FOLDER)
            failure = ENOTDIR;
        if (failure)
            return error_set(error, "cannot find the mods folder %s: %s", path,
                             errno_text(failure));
    }
    return true;
}

/* Each takes a while, and they fill different members, so they are read side by side. */
struct game_files {
    struct config *config;
    const struct config_request *request;
    struct error errors[2];
};

static void read_schemas(void *context)
{
    struct game_files *files = context;
    config_read_game_schemas(files->config, files->request, &files->errors[0]);
}

static void read_outlines(void *context)
{
    struct game_files *files = context;
    if (!files->request->skips_outlines)
        config_read_outlines(files->config, &files->errors[1]);
}

static bool read_game_files(struct config *config, const struct config_request *request,
                            struct error *error)
{
    static parallel_task *const tasks[] = { read_schemas, read_outlines };
    struct game_files files = { config, request };
    parallel_run(tasks, COUNT_OF(tasks),
                 config->outlines.count && config->schemas.given ? SIZE_MAX : 0, &files);
    if (config->outline_digest)
        buffer_format(&config->rule_settings, "outline=%" PRIx64 ";", config->outline_digest);
    const char *failure =
        files.errors[0].message ? files.errors[0].message : files.errors[1].message;
    bool ok = !failure || error_set(error, "%s", failure);
    error_clear(&files.errors[0]);
    error_clear(&files.errors[1]);
    return ok;
}

struct config *config_parse(const struct config_request *request, struct text yaml,
                            struct error *error)
{
    struct config *config = shared_new(sizeof *config, config_clear);
    config->rules = ruleset_new();
    config->yaml = blob_new(yaml);
    config->file = xstrdup(request->file);
    config->recalled_schemas = request->recalled_schemas;
    config->media.may_run_commands = !request->was_found;
    const char *slash = config->file ? strrchr(config->file, '/') : NULL;
    config->folder = slash ? text_copy(text_between(config->file, slash + 1)) : NULL;
    config->is_untrusted =
        request->was_untrusted || (request->was_found && trust_folder_is_a_mod(config));

    struct yaml_file file = { 0 };
    /* Before an error can quote it. */
    bool ok = !config->file || trust_check_path(config, NULL, "would read", config->file, error);
    ok = ok &&
         yaml_file_parse(&file, config->file ? config->file : DEFAULT_CONFIG_FILE, yaml, error);
    const yaml_node_t *root = ok ? yaml_file_root(&file) : NULL;
    config->is_untrusted = config->is_untrusted || (ok && request->was_found &&
                                                    trust_folder_is_listed(config, &file, request));
    if (ok)
        trust_allow_shares(config, &file);
    config->is_empty = config->file && (!root || yaml_is_null(root));
    ok = ok && apply_defaults(config, error) && apply_profile(config, &file) &&
         apply_file(config, &file) && apply_request(config, request, error) &&
         (!request->needs_packs || check_packs(config, request, error)) &&
         read_game_files(config, request, error);
    yaml_file_clear(&file);
    shared_unref(config->schema_cache);
    config->schema_cache = NULL;
    config->recalled_schemas = NULL;
    if (!ok) {
        shared_unref(config);
        return NULL;
    }
    formats_assign(config->rules);
    return config;
}

bool config_has_rules_of(const struct config *config, const struct config *other)
{
    return text_equal(buffer_text(&config->rule_settings), buffer_text(&other->rule_settings));
}

bool config_follow(struct config *config, const struct config *previous, struct error *error)
{
    if (!config_has_rules_of(config, previous))
        return ruleset_follow(config->rules, previous->rules, error);
    shared_unref(config->rules);
    config->rules = shared_ref(previous->rules);
    return true;
}

int config_read_file(const char *path, struct buffer *out)
{
    return file_read_named(path, MAX_CONFIG_BYTES, out);
}

int config_read_plain_file(const char *path, struct buffer *out)
{
    struct file_status status;
    int failure = path_status(path, LINKS_FOLLOWED, &status);
    if (failure || status.kind != PATH_FILE)
        return failure ? failure : EINVAL;
    char *real = path_absolute(path);
    char *folder = path_outer_folder(real);
    failure = file_read_below(folder, text_last_step(text_of(real)), MAX_CONFIG_BYTES, false, out);
    free(folder);
    free(real);
    return failure;
}

struct config *config_load(const struct config_request *request, struct error *error)
{
    struct config_request found = *request;
    struct buffer yaml = { 0 };
    found.was_found = !request->file;
    if (!found.file && path_kind(DEFAULT_CONFIG_FILE, LINKS_FOLLOWED) != PATH_MISSING)
        found.file = DEFAULT_CONFIG_FILE;
    int failure = !found.file       ? 0
                  : found.was_found ? config_read_plain_file(found.file, &yaml)
                                    : config_read_file(found.file, &yaml);
    struct config *config = NULL;
    if (failure == EINVAL && found.was_found)
        error_set(error, "%s is not a plain file; to read it all the same, name it with `-c %s`",
                  found.file, found.file);
    else if (failure)
        error_set(error, "cannot read the configuration %s: %s", found.file, errno_text(failure));
    else
        config = config_parse(&found, buffer_text(&yaml), error);
    buffer_clear(&yaml);
    return config;
}
