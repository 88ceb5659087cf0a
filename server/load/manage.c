/* Adding and removing packs and stores while the daemon runs. */
#include "server/load/manage.h"

#include "packs/disk/files.h"
#include "packs/pack.h"
#include "server/load/stages.h"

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
    memory_pack_list *packs = &load->inventory->memory;
    const struct memory_pack *existing = memory_pack_find(packs, load->request.pack);
    if (existing && !existing->input_store)
        return true;
    memory_packs_describe(packs, &load->edits);
    if (!check_new_pack_name(load->edits.packs, load->request.pack, &load->error))
        return false;
    memory_pack_edit(packs, load->request.pack, load->next.config->rules);
    return memory_packs_check_limits(packs, &load->error);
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

static bool is_loaded(const struct inventory *inventory, const char *path)
{
    table_each (const struct pack, pack, &inventory->packs)
        if (pack->name && paths_are_one_file(pack_path(pack), path))
            return true;
    return false;
}

bool add_pack(struct load *load)
{
    char *path = find_allowed_pack(load->live.config, load->request.path);
    if (!path)
        return error_set(&load->error,
                         "there is no \"%.*s\" inside the configured mods or pack_folders",
                         TEXT_SHOWN(load->request.path));
    struct pack_overrides *overrides = &load_edit_runtime(load)->packs;
    if (!string_list_remove(&overrides->removed, path) && !is_loaded(load->live.inventory, path) &&
        !string_list_has(&overrides->added, path))
        list_add(&overrides->added, xstrdup(path));
    free(path);
    return true;
}

bool check_pack_added(struct load *load)
{
    char *path = find_allowed_pack(load->live.config, load->request.path);
    const struct pack *pack = path ? table_find(&load->inventory->packs, text_of(path)) : NULL;
    bool ok = path && is_loaded(load->inventory, path);
    const char *reason = "it is disabled, or not a pack";
    list_each (problem, &load->edits.problems) {
        bool is_clash = (*problem)->code == PROBLEM_PACK_DUPLICATE && pack && pack->manifest &&
                        text_equal(text_of((*problem)->pack), text_of(pack->manifest->name));
        if (is_clash || text_equal(text_of((*problem)->file), text_of(path)))
            reason = is_clash ? "a pack of its name is already loaded" : (*problem)->message;
        ok = ok && !is_clash;
    }
    free(path);
    return ok || error_set_kind(&load->error, ERROR_INVALID, "the pack was not added: %s", reason);
}

bool remove_disk_pack(struct load *load)
{
    struct text name = load->request.pack;
    const struct pack_info *info = pack_order_find(load->live.registry->packs, name);
    if (!info)
        return error_set(&load->error, "unknown pack \"%.*s\"", TEXT_SHOWN(name));
    const struct pack *pack =
        info->path ? table_find(&load->live.inventory->packs, text_of(info->path)) : NULL;
    if (!pack)
        return true;
    if (!pack->is_added && !pack->mods_folder)
        return error_set(&load->error,
                         "the pack \"%.*s\" is listed in the configuration; remove it there",
                         TEXT_SHOWN(name));
    struct pack_overrides *overrides = &load_edit_runtime(load)->packs;
    if (!string_list_remove(&overrides->added, info->path))
        list_add(&overrides->removed, xstrdup(info->path));
    return true;
}

bool remove_memory_pack(struct load *load)
{
    list_each (hook, &load->hooks)
        if (text_equal((*hook)->item.name, load->request.pack))
            return error_set(&load->error,
                             "a generator fills this pack; send GENERATE.UNREGISTER first");
    memory_pack_remove(&load->inventory->memory, load->request.pack, &load->edits);
    return true;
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
