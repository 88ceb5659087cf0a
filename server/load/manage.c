/* Adding and removing packs and stores while the daemon runs. */
#include "server/load/manage.h"

#include "packs/disk/files.h"
#include "packs/pack.h"
#include "server/load/lasting.h"
#include "server/load/write.h"

enum {
    MAX_PACK_NAME_BYTES = 200,
    MAX_DEFINITION_BYTES = 1 << 20,
};

bool check_new_pack_name(const struct pack_order *packs, struct text name, struct error *error)
{
    if (!text_is_plain(name, MAX_PACK_NAME_BYTES))
        return error_set(error, "a pack's name must be 1 to %d bytes of plain text",
                         MAX_PACK_NAME_BYTES);
    if (pack_order_find(packs, name) || text_equal(name, TEXT(BUILTIN_PACK)))
        return error_set(error, "another kind of pack is already named \"%.*s\"", TEXT_SHOWN(name));
    return true;
}

bool create_pack(struct load *load)
{
    const struct memory_pack *existing =
        memory_pack_find(&load->inventory->memory, load->request.pack);
    if (existing && !existing->input_store)
        return true;
    struct write write = write_begin(load);
    return write_end(&write, write_make_pack(&write, load->request.pack));
}

/* What follows `folder` in `path`, once the links of both are resolved. NULL if it lies outside. */
static char *real_rest(const char *folder, const char *path)
{
    char *real_folder = path_real(folder);
    char *real = path_real(path);
    size_t length = real_folder ? strlen(real_folder) : 0;
    bool is_inside = real && real_folder && strncmp(real, real_folder, length) == 0 &&
                     (real[length] == '/' || !real[length]);
    char *rest = is_inside ? xstrdup(real + length) : NULL;
    free(real_folder);
    free(real);
    return rest;
}

/* The pack's path as the daemon spells it, if `given` leads to something inside `folder`. A link at
 * its end is kept, so that repointing it is followed. */
static char *find_under(const char *folder, const char *given)
{
    const char *name = text_last_step(text_of(given)).data;
    char *outer = path_outer_folder(given);
    char *rest = real_rest(folder, given);
    char *outer_rest = strcmp(name, "..") != 0 ? real_rest(folder, outer) : NULL;
    char *path = rest && *rest && outer_rest ? xformat("%s%s/%s", folder, outer_rest, name) : NULL;
    free(outer);
    free(rest);
    free(outer_rest);
    return path;
}

static char *find_in_folders(const struct config *config, const string_list *folders,
                             struct text given)
{
    char *path = NULL;
    for (size_t i = 0; !path && i < 2 * folders->count; i++) {
        const char *folder = folders->items[i / 2];
        char *candidate = path_resolve(i % 2 ? config->folder : folder, given);
        path = find_under(folder, candidate);
        free(candidate);
    }
    return path;
}

char *find_allowed_pack(const struct config *config, struct text given)
{
    if (!text_is_plain(given, 4096))
        return NULL;
    char *path = find_in_folders(config, &config->packs.pack_folders, given);
    return path ? path : find_in_folders(config, &config->packs.mods, given);
}

static const struct pack *find_loaded(const struct inventory *inventory, const char *path)
{
    table_each (const struct pack, pack, &inventory->packs)
        if (pack->name && paths_are_one_file(pack_path(pack), path))
            return pack;
    return NULL;
}

/* The pack, which may have been loaded already by another path. NULL is a refusal. */
static const struct pack *find_added(struct load *load, const char *path)
{
    const struct pack *pack = table_find(&load->inventory->packs, text_of(path));
    const struct pack *loaded = pack && pack->name ? pack : find_loaded(load->inventory, path);
    const char *reason = "it is disabled, or not a pack";
    list_each (problem, &load->edits.problems) {
        bool is_clash = (*problem)->code == PROBLEM_PACK_DUPLICATE && pack && pack->manifest &&
                        text_equal(text_of((*problem)->pack), text_of(pack->manifest->name));
        if (is_clash || text_equal(text_of((*problem)->file), text_of(path)))
            reason = is_clash ? "a pack of its name is already loaded" : (*problem)->message;
        loaded = is_clash ? NULL : loaded;
    }
    if (!loaded)
        error_set_kind(&load->error, ERROR_INVALID, "the pack was not added: %s", reason);
    return loaded;
}

static bool refuse_to_persist_memory(struct load *load, struct text name)
{
    return error_set(
        &load->error,
        "the pack \"%.*s\" is in memory and ends with the daemon, so it takes no PERSIST",
        TEXT_SHOWN(name));
}

/* One of the pack_folders may hold the mods folder, and spell the way to a mod otherwise. */
static void spell_as_removed(char **path, const string_list *removed)
{
    char *outer = path_outer_folder(*path);
    list_each (mod, removed) {
        char *mods_folder = path_outer_folder(*mod);
        if (text_equal(text_last_step(text_of(*mod)), text_last_step(text_of(*path))) &&
            paths_are_one_file(mods_folder, outer))
            string_replace(path, xstrdup(*mod));
        free(mods_folder);
    }
    free(outer);
}

/* What loads as a mod has a mod's place, even if the watcher had yet to notice it. */
bool add_pack(struct load *load)
{
    struct text given = load->request.path;
    char *path = find_allowed_pack(load->next.config, given);
    if (!path && load->request.persists && memory_pack_find(&load->inventory->memory, given))
        return refuse_to_persist_memory(load, given);
    if (!path)
        return error_set(&load->error,
                         "there is no \"%.*s\" inside the configured mods or pack_folders",
                         TEXT_SHOWN(given));
    struct runtime *runtime = load_edit_runtime(load);
    struct pack_overrides *overrides = &runtime->packs;
    spell_as_removed(&path, &overrides->removed);
    runtime_set_unloaded(runtime, path, NULL);
    if (string_list_remove(&overrides->removed, path))
        load_choose_packs_again(load);
    if (!find_loaded(load->inventory, path) && !string_list_has(&overrides->added, path)) {
        list_add(&overrides->added, xstrdup(path));
        load_choose_packs_again(load);
    }
    const struct pack *pack = find_added(load, path);
    bool ok = pack != NULL;
    if (pack && load->request.persists) {
        if (strcmp(pack_path(pack), path) != 0)
            lasting_record(runtime, load->next.config, path, pack->chosen_name);
        lasting_record(runtime, load->next.config, pack_path(pack), pack->chosen_name);
        ok = lasting_save(load);
    }
    free(path);
    return ok;
}

/* An added pack that no longer loads has no name, but must not be there for good. */
static const struct pack *find_disk_pack(const struct inventory *inventory, const char *name)
{
    const struct pack *unloaded = NULL;
    table_each (const struct pack, pack, &inventory->packs) {
        if (pack->chosen_name && strcmp(pack->chosen_name, name) == 0)
            return pack;
        if (pack->is_added && !pack->chosen_name && pack_goes_by(pack, name))
            unloaded = pack;
    }
    return unloaded;
}

static void remove_disk_pack(struct load *load, const struct pack *pack, const char *name)
{
    struct runtime *runtime = load_edit_runtime(load);
    struct pack_overrides *overrides = &runtime->packs;
    char *path = xstrdup(pack_path(pack));
    runtime_set_unloaded(runtime, path, name);
    if (string_list_remove(&overrides->added, path)) {
        load_choose_packs_again(load);
        /* It may have become a mod since it was added. */
        pack = table_find(&load->inventory->packs, text_of(path));
    }
    if (pack && pack->chosen_name) {
        list_add(&overrides->removed, xstrdup(path));
        load_choose_packs_again(load);
    }
    free(path);
}

/* For packs that only the lasting changes know by this name: mods that were removed in an earlier
 * run, and added packs that have gone. False if there is none. */
static bool remove_absent_packs(struct load *load, struct runtime *runtime, const char *name,
                                bool is_name_exact)
{
    bool is_known = false;
    for (size_t i = runtime->lasting_changes.count; i--;) {
        struct lasting_change *change = &runtime->lasting_changes.items[i];
        const struct pack *pack =
            change->path ? table_find(&load->inventory->packs, text_of(change->path)) : NULL;
        if ((pack && pack->chosen_name) ||
            !(is_name_exact ? strcmp(change->name, name) == 0 : lasting_goes_by(change, name)))
            continue;
        is_known = true;
        change->is_undone = false;
        if (change->path && !change->is_removal) {
            string_list_remove(&runtime->packs.added, change->path);
            runtime_set_unloaded(runtime, change->path, name);
        } else if (change->path && !lasting_is_in_force(runtime, change)) {
            list_add(&runtime->packs.removed, xstrdup(change->path));
        }
        if (!change->is_removal)
            lasting_drop(runtime, i);
    }
    if (is_known)
        load_choose_packs_again(load);
    return is_known;
}

static bool refuse_unknown_pack(struct load *load)
{
    return error_set(&load->error, "unknown pack \"%.*s\"", TEXT_SHOWN(load->request.pack));
}

/* Of all the packs that have been unloaded under this name, now or earlier. */
static bool persist_removal(struct load *load, const char *name)
{
    struct runtime *runtime = load_edit_runtime(load);
    bool is_known = false;
    list_each (pack, &runtime->unloaded) {
        if (strcmp(pack->name, name) != 0)
            continue;
        lasting_record(runtime, load->next.config, pack->path, name);
        is_known = true;
    }
    return remove_absent_packs(load, runtime, name, is_known) || is_known
               ? lasting_save(load)
               : refuse_unknown_pack(load);
}

static bool remove_named_pack(struct load *load, const char *name)
{
    const struct pack *pack = find_disk_pack(load->inventory, name);
    if (pack && !pack->is_added && !pack->mods_folder)
        return error_set(&load->error,
                         "the pack \"%.*s\" is listed in the configuration; remove it there",
                         TEXT_SHOWN(load->request.pack));
    if (!pack && !load->request.persists)
        return refuse_unknown_pack(load);
    if (pack)
        remove_disk_pack(load, pack, name);
    return !load->request.persists || persist_removal(load, name);
}

bool remove_pack(struct load *load)
{
    struct text name = load->request.pack;
    if (memory_pack_find(&load->inventory->memory, name)) {
        if (load->request.persists)
            return refuse_to_persist_memory(load, name);
        if (load_has_generator(load, name))
            return error_set(&load->error,
                             "a generator fills this pack; send GENERATE.UNREGISTER first");
        load_drop_memory_pack(load, name);
        return true;
    }
    char *terminated = text_copy(name);
    bool ok = strlen(terminated) == name.length ? remove_named_pack(load, terminated)
                                                : refuse_unknown_pack(load);
    free(terminated);
    return ok;
}

bool forget_pack(struct load *load)
{
    struct runtime *runtime = load_edit_runtime(load);
    char *name = text_copy(load->request.pack);
    size_t count = runtime->lasting_changes.count;
    for (size_t i = strlen(name) == load->request.pack.length ? count : 0; i--;) {
        const struct lasting_change *change = &runtime->lasting_changes.items[i];
        if (!lasting_goes_by(change, name))
            continue;
        if (change->path) {
            string_list_remove(change->is_removal ? &runtime->packs.removed : &runtime->packs.added,
                               change->path);
            runtime_set_unloaded(runtime, change->path, NULL);
        }
        lasting_drop(runtime, i);
    }
    free(name);
    if (runtime->lasting_changes.count == count)
        return error_set(&load->error, "no lasting change is about a pack \"%.*s\"",
                         TEXT_SHOWN(load->request.pack));
    load_choose_packs_again(load);
    return lasting_save(load);
}

/* Without a definition, the store is unregistered. */
static bool set_store(struct load *load, struct text name, struct text definition)
{
    bool is_registered = runtime_find_store(load->live.runtime, name) != NULL;
    if (!is_registered && ruleset_find(load->live.config->rules, name))
        return error_set(&load->error, "the store %.*s belongs to the configuration",
                         TEXT_SHOWN(name));
    if (!is_registered && !definition.data)
        return error_set(&load->error, "unknown store \"%.*s\"", TEXT_SHOWN(name));
    if (!text_is_plain(name, MAX_PACK_NAME_BYTES) || definition.length > MAX_DEFINITION_BYTES ||
        text_contains(definition, (struct text){ "", 1 }))
        return error_set(&load->error,
                         "a store's name and settings must be plain text, under 1 MiB");
    runtime_set_store(load_edit_runtime(load), name, definition);
    load->stores_changed = true;
    return true;
}

bool register_store(struct load *load)
{
    return set_store(load, load->request.store, load->request.settings);
}

bool unregister_store(struct load *load)
{
    return set_store(load, load->request.store, NO_TEXT);
}
