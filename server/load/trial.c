/* Dry runs in which one pack is there, or is not. */
#include "codecs/base/suggest.h"
#include "packs/disk/files.h"
#include "packs/pack.h"
#include "packs/scan.h"
#include "server/load/manage.h"
#include "server/load/stages.h"

bool try_with_pack(struct load *load)
{
    struct text given = load->request.path;
    char *path = !load->request.may_name_any_path ? find_allowed_pack(load->live.config, given)
                 : text_is_plain(given, 4096)     ? path_resolve(NULL, given)
                                                  : NULL;
    enum path_kind kind = path ? path_kind(path, LINKS_FOLLOWED) : PATH_MISSING;
    string_replace(&load_edit_runtime(load)->packs.trial, path);
    if (kind == PATH_MISSING)
        return error_set(&load->error, "cannot find the pack %.*s%s", TEXT_SHOWN(given),
                         path ? "" : " inside the configured mods or pack_folders");
    return kind == PATH_FOLDER || path_names_archive(text_of(path)) ||
           error_set(&load->error, "a pack is a folder, a .zip or a .jar");
}

static bool is_meant(const char *name, const char *pack_name, const char *path)
{
    return text_equal(text_of(pack_name), text_of(name)) ||
           (path && (text_equal(text_last_step(text_of(path)), text_of(name)) ||
                     paths_are_one_file(path, name)));
}

/* Jars of code are not among the packs, but a pack may need one. */
static bool remove_plugins(struct load *load, const char *name, struct suggestion *nearest)
{
    bool is_found = false;
    table_each (const struct pack, pack, &load->live.inventory->packs) {
        if (!pack_is_code_only(pack))
            continue;
        if (pack->manifest->name)
            suggestion_offer(nearest, pack->manifest->name);
        if (is_meant(name, pack->manifest->name, pack_path(pack))) {
            struct runtime *runtime = load_edit_runtime(load);
            list_add(&runtime->packs.removed, xstrdup(pack_path(pack)));
            is_found = true;
        }
    }
    return is_found;
}

/* By name, file name or path. */
bool try_without_disk_pack(struct load *load)
{
    char *name = text_copy(load->request.pack);
    struct suggestion nearest = { .wanted = load->request.pack };
    const struct pack_info *found = NULL;
    list_each (pack, &load->live.registry->packs->packs) {
        found = is_meant(name, (*pack)->item.name.data, (*pack)->path) ? *pack : found;
        suggestion_offer(&nearest, (*pack)->item.name.data);
    }
    bool is_known = found || remove_plugins(load, name, &nearest);
    struct buffer hint = { 0 };
    suggestion_append(&nearest, &hint);
    struct runtime *runtime = load_edit_runtime(load);
    if (!is_known)
        error_set(&load->error, "unknown pack \"%.*s\"%s", TEXT_SHOWN(load->request.pack),
                  buffer_string(&hint));
    else if (found && found->path)
        list_add(&runtime->packs.removed, xstrdup(found->path));
    buffer_clear(&hint);
    free(name);
    return is_known;
}

bool try_without_memory_pack(struct load *load)
{
    load_drop_memory_pack(load, load->request.pack);
    return true;
}
