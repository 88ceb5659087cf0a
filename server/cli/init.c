/* init: starts a configuration or a pack that passes `check`. It never replaces a file. */
#include "codecs/json/write.h"
#include "config/trust.h"
#include "packs/disk/files.h"
#include "server/cli/loading.h"
#include "server/cli/output.h"

#define SAMPLE \
    "{\n  \"$Comment\": \"The file's name is its key. Parent names an asset to start from.\"\n}\n"

static const char *const game_files[][2] = {
    { DEFAULT_CONFIG_FILE,
      "# `assetd help settings` lists every setting. For Hytale, replace `stores` with `profile: "
      "hytale`.\n"
      "packs: [base]\nmods: [mods]\n\nstores:\n  Block:\n    path: Blocks\n    indexed: true\n"
      "    builtin: {Empty: {}, Unknown: {Solid: true}}\n    placeholder: Unknown\n" },
    { "base/Server/Blocks/Stone.json", "{\n  \"Solid\": true,\n  \"Hardness\": 3\n}\n" },
    { "mods/.gitkeep", "" },
};

static enum exit_status create(const char *folder, const char *name, const char *content)
{
    char *path = path_resolve(folder, text_of(name));
    enum exit_status status = path_kind(path, LINKS_FOLLOWED) != PATH_MISSING
                                  ? EXIT_FINE
                                  : output_save(path, text_of(content));
    free(path);
    return status;
}

static bool exists_in(const char *folder, const char *name)
{
    char *path = path_resolve(folder, text_of(name));
    bool exists = path_kind(path, LINKS_FOLLOWED) != PATH_MISSING;
    if (exists)
        output_fail(EXIT_USAGE, "%s already exists, and nothing was changed", path);
    free(path);
    return exists;
}

static enum exit_status start_game(const char *folder)
{
    enum exit_status status = exists_in(folder, DEFAULT_CONFIG_FILE) ? EXIT_USAGE : EXIT_FINE;
    for (size_t i = 0; status == EXIT_FINE && i < COUNT_OF(game_files); i++)
        status = create(folder, game_files[i][0], game_files[i][1]);
    return status;
}

/* A first file, in a store where an empty one is valid. */
static enum exit_status add_sample(const char *folder, const struct config *config)
{
    const struct ruleset *rules = config->rules;
    const struct store_type *chosen = ruleset_find(rules, TEXT("Item"));
    list_each (type, &rules->load_order)
        chosen = chosen && !chosen->schema ? chosen : *type;
    bool has_sample = chosen && !chosen->schema;
    char *name = has_sample ? xformat("Server/%s/Example%s", chosen->path, chosen->extension)
                            : xstrdup("Server/.gitkeep");
    char *path = path_resolve(folder, text_of(name));
    struct error error = { 0 };
    enum exit_status status = path_stays_inside(folder, path) ||
                                      trust_check_path(config, NULL, "would write to", path, &error)
                                  ? create(folder, name, has_sample ? SAMPLE : "")
                                  : output_fail(EXIT_USAGE, "%s", error.message);
    error_clear(&error);
    free(path);
    free(name);
    return status;
}

static enum exit_status start_pack(struct invocation *invocation, const char *folder)
{
    const struct config *config =
        exists_in(folder, "manifest.json") ? NULL : cli_configure(invocation, false);
    if (!config)
        return EXIT_USAGE;
    char *path = path_resolve(NULL, text_of(folder));
    char *real = path_real(path);
    struct buffer manifest = { 0 };
    buffer_add_string(&manifest, "{\n  \"Group\": \"MyMods\",\n  \"Name\": ");
    json_write_string(&manifest, text_last_step(text_of(real ? real : path)));
    buffer_add_string(&manifest, ",\n  \"Version\": \"0.1.0\",\n  \"Dependencies\": {},\n  "
                                 "\"IncludesAssetPack\": true\n}\n");
    enum exit_status status = create(path, "manifest.json", buffer_string(&manifest));
    if (status == EXIT_FINE)
        status = add_sample(path, config);
    buffer_clear(&manifest);
    free(real);
    free(path);
    shared_unref(config);
    return status;
}

enum exit_status run_init(struct invocation *invocation)
{
    const string_list *words = &invocation->operands;
    const char *folder = words->count == 2 ? words->items[1] : ".";
    if (!words->count || strcmp(words->items[0], "config") == 0)
        return start_game(folder);
    if (strcmp(words->items[0], "pack") == 0)
        return start_pack(invocation, folder);
    return words->count == 1
               ? start_pack(invocation, words->items[0])
               : output_fail(EXIT_USAGE,
                             "usage: assetd init config [DIR], or assetd init pack [DIR]");
}
