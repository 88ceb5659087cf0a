#include "config/top_settings.h"

#include "codecs/base/fold.h"
#include "config/sections.h"
#include "packs/disk/files.h"

#define KIB ((size_t)1 << 10)
#define GIB ((size_t)1 << 30)

#define CONFIG(member) offsetof(struct config, member)
#define RULES(member) offsetof(struct ruleset, member), .is_in_ruleset = true

void config_add_pack(struct config *config, struct listed_pack pack)
{
    list_each (listed, &config->packs.listed) {
        if (strcmp(listed->path, pack.path) == 0 || paths_are_one_file(listed->path, pack.path)) {
            listed->is_writable = listed->is_writable || pack.is_writable;
            listed->is_after_mods = listed->is_after_mods || pack.is_after_mods;
            free(pack.path);
            free(pack.origin);
            return;
        }
    }
    list_add(&config->packs.listed, pack);
}

static const struct setting pack_settings[] = {
    { "path", read_path, offsetof(struct listed_pack, path),
      .summary = "A folder, `.zip` or `.jar`." },
    { "writable", read_bool, offsetof(struct listed_pack, is_writable),
      .summary = "`true`: `ASSET.PUT` and `ASSET.DEL` may change it, if it is a folder." },
    { "after_mods", read_bool, offsetof(struct listed_pack, is_after_mods),
      .summary = "`true`: it loads after the mods, so its files win over theirs." },
    { 0 },
};

static bool add_pack(struct yaml_file *file, const yaml_node_t *item, void *context)
{
    struct listed_pack pack = { 0 };
    struct given one = *(const struct given *)context;
    one.value = item;
    one.field = &pack.path;
    bool ok = item->type == YAML_MAPPING_NODE ? settings_read(&one, pack_settings, &pack)
                                              : read_path(&one);
    if (!ok || !pack.path) {
        free(pack.path);
        return ok && yaml_fail(file, item, "a pack needs a path");
    }
    pack.origin =
        xformat("%s:%zu:%zu", file->name, item->start_mark.line + 1, item->start_mark.column + 1);
    config_add_pack(one.config, pack);
    return true;
}

static bool read_packs(const struct given *given)
{
    return yaml_each_item(given->file, given->value, add_pack, (void *)given);
}

static bool read_paths(const struct given *given)
{
    string_list *paths = given->field;
    size_t first = paths->count;
    bool ok = read_strings(given);
    for (size_t i = first; i < paths->count; i++)
        string_replace(&paths->items[i],
                       path_resolve(given->config->folder, text_of(paths->items[i])));
    return ok;
}

static bool read_password_file(const struct given *given)
{
    return read_path(given) &&
           (path_kind(*(char **)given->field, LINKS_FOLLOWED) != PATH_OTHER ||
            yaml_fail(given->file, given->value,
                      "%s is read for each connection, so it cannot be a pipe or a device",
                      given->setting->name));
}

static bool add_endpoint(struct yaml_file *file, const yaml_node_t *item, void *context)
{
    const struct given *given = context;
    struct text text;
    struct endpoint endpoint;
    struct error error = { 0 };
    if (!given_text(given, item, &text))
        return false;
    bool ok = endpoint_parse(text, given->config->folder, &endpoint, &error) ||
              yaml_fail(file, item, "%s", error.message);
    if (ok)
        list_add(&given->config->listen, endpoint);
    error_clear(&error);
    return ok;
}

static bool read_listen(const struct given *given)
{
    return yaml_each_item(given->file, given->value, add_endpoint, (void *)given) &&
           (given->config->listen.count ||
            yaml_fail(given->file, given->value, "listen needs at least one address"));
}

static bool read_settle(const struct given *given)
{
    *(size_t *)given->field = SETTLE_AUTO;
    return text_is(yaml_text(given->value), "auto") || read_count_or(given, "auto or ");
}

static bool read_mode(const struct given *given)
{
    struct text digits = yaml_text(given->value);
    if (text_starts_with(digits, TEXT("0o")))
        digits = text_from(digits, 2);
    bool is_octal = digits.length >= 3 && strspn(digits.data, "01234567") == digits.length;
    size_t mode = is_octal ? strtoul(digits.data, NULL, 8) : SIZE_MAX;
    if (mode > 0777)
        return yaml_fail(given->file, given->value,
                         "socket_mode must be an octal mode, such as 0660");
    *(size_t *)given->field = mode;
    return true;
}

static bool add_alias(struct yaml_file *file, const yaml_node_t *key, const yaml_node_t *value,
                      void *context)
{
    (void)file;
    const struct given *given = context;
    struct text ending;
    struct text stands_for;
    if (!given_text(given, key, &ending) || !given_text(given, value, &stands_for))
        return false;
    list_add(&given->config->rules->file_aliases,
             (struct file_alias){ text_copy(ending), text_copy(stands_for) });
    return true;
}

static bool read_aliases(const struct given *given)
{
    return yaml_each_pair(given->file, given->value, "file_aliases", add_alias, (void *)given);
}

static bool read_ignored(const struct given *given)
{
    bool ok = read_strings(given);
    list_each (folder, (string_list *)given->field) {
        string_replace(folder, path_resolve(NULL, text_of(*folder)));
        string_replace(folder, fold_copy(text_of(*folder)));
    }
    return ok;
}

static const struct setting limit_settings[] = {
    { "file_bytes", read_bytes, RULES(limits.file_bytes), .fallback = "16MiB",
      .summary = "A definition file, and the value that it resolves to.", .least = 2, .most = GIB },
    { "nesting", read_count, RULES(limits.nesting), .fallback = "128",
      .summary = "Levels of objects and arrays in a file.", .least = 1, .most = 1024 },
    { "parent_chain", read_count, RULES(limits.parent_chain), .fallback = "1000",
      .summary = "Links from an asset to its last ancestor.", .least = 1, .most = 1000000 },
    { "archive_bytes", read_bytes, RULES(limits.archive_bytes), .fallback = "1GiB",
      .summary = "The definition files of one archive, unpacked.", .least = 2, .most = 1024 * GIB },
    { "key_bytes", read_bytes, RULES(limits.key_bytes), .fallback = "1KiB",
      .summary = "A key, also one made for an inline asset.", .least = 1, .most = 8 * KIB },
    { "inline_assets", read_count, RULES(limits.inline_assets), .fallback = "50000",
      .summary = "Inline assets in one file.", .least = 0, .most = 10000000 },
    { "inherited_bytes", read_bytes, RULES(limits.inherited_bytes), .fallback = "2GiB",
      .summary =
          "All values that have a parent, and all typed ones. Outsized ones share an eighth of it.",
      .least = 1024, .most = 1024 * GIB },
    { "memory_pack_bytes", read_bytes, RULES(limits.memory_pack_bytes), .fallback = "256MiB",
      .summary = "The JSON in all packs in memory.", .least = 0, .most = 1024 * GIB },
    { "world_bytes", read_bytes, CONFIG(limits.world_bytes), .fallback = "256MiB",
      .summary = "All worlds and resources, where an entity counts about 500 bytes. Also, apart "
                 "from those, the rows of one owner's open queries.",
      .least = 0, .most = 1024 * GIB },
    { "request_bytes", read_bytes, CONFIG(limits.request_bytes), .fallback = "32MiB",
      .summary = "One request, or all of a `MULTI`.", .least = 64, .most = GIB },
    { "client_queue_bytes", read_bytes, CONFIG(limits.client_queue_bytes), .fallback = "64MiB",
      .summary = "One reply, and the replies that one client has not read.", .least = KIB,
      .most = 2 * GIB },
    { "total_queue_bytes", read_bytes, CONFIG(limits.total_queue_bytes), .fallback = "512MiB",
      .summary = "Unfinished requests and unread replies of all clients. Above it, the largest "
                 "holder is dropped.",
      .least = KIB, .most = 1024 * GIB },
    { "clients", read_count, CONFIG(limits.clients), .fallback = "10000",
      .summary = "Connections at one time.", .least = 1, .most = 1000000 },
    { "http_idle_ms", read_count, CONFIG(limits.http_idle_ms), .fallback = "30000",
      .summary = "How long an HTTP client may take to send a request, or to read on.", .least = 1,
      .most = 86400000 },
    { "event_bytes", read_bytes, CONFIG(limits.event_bytes), .fallback = "4MiB",
      .summary = "One change message. A larger one becomes `resync`.", .least = 256, .most = GIB },
    { "tracked_keys", read_count, CONFIG(limits.tracked_keys), .fallback = "200000",
      .summary = "Keys tracked for one client. Above it, some are invalidated to make room.",
      .least = 1, .most = 100000000 },
    { 0 },
};

static bool read_limits(const struct given *given)
{
    return settings_read(given, limit_settings, given->config);
}

/* It is read before all others, to lie under them. */
static bool skip_profile(const struct given *given)
{
    (void)given;
    return true;
}

const char *const commit_mode_names[] = { "auto", "clean", "manual", NULL };

const struct setting top_settings[] = {
    { "profile", skip_profile, 0,
      .summary = "`hytale`: built-in settings that this file extends. Assumed if the file has no "
                 "`stores`." },
    { "stores", read_stores, RULES(by_name), .summary = "The stores, by name." },
    { "components", read_components, RULES(components),
      .summary = "Component types for scenes, by name, besides the built-in ones." },
    { "rotation_order", read_choice, RULES(rotation_order), .fallback = "xyzw",
      .summary = "Of the quaternions in scene files: `xyzw` or `wxyz`.",
      .choices = (const char *const[]){ "xyzw", "wxyz", NULL } },
    { "packs", read_packs, 0,
      .summary = "Packs, lowest first: paths, or mappings as below. A manifest is optional." },
    { "mods", read_paths, CONFIG(packs.mods),
      .summary =
          "Folders of packs. They go above `packs`, in the order that their manifests ask for." },
    { "disable_mods", read_strings, CONFIG(packs.disabled),
      .summary = "Mods to leave out, by name or file name." },
    { "enable_mods", read_strings, CONFIG(packs.enabled),
      .summary = "Mods to load in spite of `DisabledByDefault`." },
    { "mod_order", read_strings, CONFIG(packs.mod_order),
      .summary = "Mods that must load in this order, besides what their manifests ask for." },
    { "pack_folders", read_paths, CONFIG(packs.pack_folders),
      .summary = "Folders, besides `mods`, under which `PACK.ADD` may find a pack." },
    { "base_pack", read_string, CONFIG(packs.base_pack),
      .summary = "The name of a mod that loads before all other mods." },
    { "provided_packs", read_strings, CONFIG(packs.provided),
      .summary = "Patterns, such as `Hytale:*`, of dependencies that always count as present." },
    { "partial", read_bool, RULES(partial), .fallback = "false",
      .summary = "The base game is absent: what is missing is only a warning." },
    { "outline", read_paths, CONFIG(outlines),
      .summary = "Files from `assetd outline`. What they name satisfies references and parents, "
                 "and is not served." },
    { "schemas", read_path, CONFIG(schemas.given),
      .summary = "The folder of schemas that the game exports. Files are judged by them, and they "
                 "add the stores that are lacking." },
    { "ignore_problems", read_ignored_problems, 0,
      .summary =
          "Problems not to report: each a `CODE`, or `CODE: PATHS`. What is served stays the "
          "same." },
    { "on_error", read_choice, RULES(on_error), .fallback = "keep",
      .summary = "A layer that breaks can `keep` its last good value, or `drop` out.",
      .choices = (const char *const[]){ "keep", "drop", NULL } },
    { "strict_json", read_bool, RULES(strict_json), .fallback = "false",
      .summary = "Warn of comments, trailing commas and UTF-16, for a game that rejects them." },
    { "file_aliases", read_aliases, RULES(file_aliases),
      .summary = "File endings that stand for others. With `\"@2x.png\": .png`, `X@2x.png` "
                 "satisfies `X.png`." },
    { "ignored_folders", read_ignored, RULES(ignored_folders),
      .summary = "Folders under `Server/` that hold no store, and need no note saying so." },
    { "game_checks", read_bool, RULES(game_checks), .fallback = "false",
      .summary = "Also report what Hytale would find wrong. This never changes what is served." },
    { "patch_rules", read_choice, RULES(patch_rules), .fallback = "assetd",
      .summary = "`assetd`: a patch changes the resolved value. `mods`: it changes the file, as "
                 "Patchly and Hytalor do.",
      .choices = (const char *const[]){ "assetd", "mods", NULL } },
    { "state", read_path, CONFIG(state), .fallback = ".assetd",
      .summary = "The folder of the index ledger, its backups, the history and the lock." },
    { "ledger_id", read_string, CONFIG(ledger_id),
      .summary = "If set, a missing ledger or one with another id stops the daemon." },
    { "ledger_backups", read_count, CONFIG(ledger_backups), .fallback = "5",
      .summary = "How many backups of the ledger to keep.", .least = 0, .most = 1000 },
    { "commit", read_choice, CONFIG(commit), .fallback = "auto",
      .summary = "Which changes go live: all with `auto`, those that bring no new error with "
                 "`clean`, and with `manual` none until `GENERATION.COMMIT`.",
      .choices = commit_mode_names },
    { "history_days", read_count, CONFIG(history_days), .fallback = "30",
      .summary =
          "How long the history keeps a generation after it was replaced, unless it is named.",
      .least = 0, .most = 36500 },
    { "history_bytes", read_bytes, CONFIG(history_bytes), .fallback = "1GiB",
      .summary = "Above this size, the history drops its oldest generations. It keeps what is "
                 "served or named, whatever that takes.",
      .least = 0, .most = 1024 * GIB },
    { "listen", read_listen, 0,
      .summary =
          "Addresses: `unix:PATH`, `tcp:IP:PORT` and `http:IP:PORT`. Unless given, `assetd.sock` "
          "in the state folder, `" DEFAULT_TCP_ENDPOINT "` and `" DEFAULT_HTTP_ENDPOINT "`." },
    { "http_hosts", read_strings, CONFIG(http_hosts),
      .summary = "Names by which HTTP may be asked, besides `localhost` and the address that it "
                 "listens on." },
    { "socket_mode", read_mode, CONFIG(socket_mode), .fallback = "0660",
      .summary = "The file mode of Unix sockets, which is their only guard." },
    { "token_file", read_path, CONFIG(token_file),
      .summary = "A file that holds the password for `AUTH`. Required to write over TCP, and to "
                 "listen beyond loopback." },
    { "tokens", read_tokens, CONFIG(permissions),
      .summary = "More passwords, by name, each confined to what it declares." },
    { "require_token", read_bool, CONFIG(require_token), .fallback = "false",
      .summary = "New connections need a token for everything, even on this host." },
    { "answer_as_redis", read_bool, CONFIG(answer_as_redis), .fallback = "false",
      .summary = "`HELLO` says `redis` 7.4.0, for clients that insist on it. `INFO` always has the "
                 "real name." },
    { "publish", read_publish, CONFIG(publish),
      .summary = "A Redis or Valkey server to mirror each commit into: "
                 "`redis://[[user]:password@]host[:port][/database][?prefix=text]`." },
    { "publish_password_file", read_password_file, CONFIG(publish.password_file),
      .summary = "A file that holds its password instead. It is read for each connection." },
    { "log_format", read_choice, CONFIG(log_format), .fallback = "text",
      .summary = "`text`, or `json` for an object on each line. `serve --json` says the same.",
      .choices = (const char *const[]){ "text", "json", NULL } },
    { "watch", read_choice, CONFIG(watch), .fallback = "auto",
      .summary = "How edits are noticed: `auto` (inotify on Linux and libuv's file events on "
                 "Windows, or polling where those cannot work), `libuv`, `poll` or `off`.",
      .choices = (const char *const[]){ "auto", "poll", "off", "libuv", NULL } },
    { "settle_ms", read_settle, CONFIG(settle_ms), .fallback = "auto",
      .summary = "A reload starts once files have been quiet this long, or after 20 such periods. "
                 "Both are five times as long while many files are changing. `auto` is 15, but "
                 "waits for open files to be closed, and only 6 after a single save.",
      .least = 1, .most = 10000 },
    { "removal_grace_ms", read_count, CONFIG(packs.removal_grace_ms), .fallback = "100",
      .summary =
          "How long a file that has just gone may take to come back, as in many editors' saves.",
      .least = 0, .most = 10000 },
    { "poll_ms", read_count, CONFIG(poll_ms), .fallback = "1000",
      .summary = "The pause between scans when polling.", .least = 10, .most = 3600000 },
    { "event_history", read_count, CONFIG(event_history), .fallback = "1000",
      .summary = "How many commits `CHANGES.SINCE` can look back on, within four times "
                 "`limits.event_bytes`.",
      .least = 0, .most = 100000 },
    { "generate_timeout_ms", read_count, CONFIG(generate_timeout_ms), .fallback = "2000",
      .summary = "How long a commit waits for a generator to answer one batch.", .least = 1,
      .most = 600000 },
    { "media", read_media, 0, .summary = "Models, textures and audio, as below." },
    { "limits", read_limits, 0, .summary = "The limits below." },
    { 0 },
};

void config_write_defaults(struct buffer *out)
{
    settings_write_defaults(out, top_settings, "");
    buffer_add_string(out, "media:\n");
    settings_write_defaults(out, media_settings, "  ");
    buffer_add_string(out, "limits:\n");
    settings_write_defaults(out, limit_settings, "  ");
}

void config_write_help(struct buffer *out)
{
    static const struct {
        const char *title;
        const struct setting *table;
    } sections[] = {
        { "At the top", top_settings },        { "An item of `packs`", pack_settings },
        { "A store", store_settings },         { "A field's rule", field_settings },
        { "`generates`", generator_settings }, { "A component", component_settings },
        { "A token", token_settings },         { "Its `read` and `write`", grant_settings },
        { "`limits`", limit_settings },        { "`media`", media_settings },
        { "An importer", importer_settings },
    };
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        buffer_format(out, "\n## %s\n\n", sections[i].title);
        settings_write_help(out, sections[i].table);
    }
}
