/* DIFF WITH and DIFF WITHOUT: dry runs in which one pack is there, or is not. */
#include "codecs/base/suggest.h"
#include "packs/pack.h"
#include "server/load/operations.h"

#include <sys/stat.h>

static bool try_path(struct load *load, char *path)
{
    struct stat status;
    string_replace(&load_edit_runtime(load)->packs.trial, path);
    if (!path || stat(path, &status) != 0)
        return error_set(&load->error, "cannot find the pack %.*s%s",
                         TEXT_SHOWN(load->arguments[1]),
                         path ? "" : " inside the configured mods or pack_folders");
    return S_ISDIR(status.st_mode) || path_names_archive(text_of(path)) ||
           error_set(&load->error, "a pack is a folder, a .zip or a .jar");
}

static bool try_any_path(struct load *load)
{
    return try_path(load, text_is_plain(load->arguments[1], 4096)
                              ? path_resolve(NULL, load->arguments[1])
                              : NULL);
}

static bool try_allowed_path(struct load *load)
{
    return try_path(load, find_allowed_pack(load->live.config, load->arguments[1]));
}

static bool is_meant(const struct pack_info *pack, const char *name)
{
    return strcmp(pack->item.name.data, name) == 0 ||
           (pack->path && (text_equal(text_last_step(text_of(pack->path)), text_of(name)) ||
                           paths_are_one_file(pack->path, name)));
}

/* By name, file name or path. */
static bool leave_out(struct load *load)
{
    char *name = text_copy(load->arguments[1]);
    struct suggestion nearest = { .wanted = load->arguments[1] };
    const struct pack_info *found = NULL;
    list_each (pack, &load->live.registry->packs->packs) {
        found = is_meant(*pack, name) ? *pack : found;
        suggestion_offer(&nearest, (*pack)->item.name.data);
    }
    struct buffer hint = { 0 };
    suggestion_append(&nearest, &hint);
    struct runtime *runtime = load_edit_runtime(load);
    if (!found)
        error_set(&load->error, "unknown pack \"%.*s\"%s", TEXT_SHOWN(load->arguments[1]),
                  buffer_string(&hint));
    else if (found->path)
        list_add(&runtime->packs.removed, xstrdup(found->path));
    buffer_clear(&hint);
    free(name);
    return found != NULL;
}

static bool leave_out_of_memory(struct load *load)
{
    memory_pack_remove(&load->inventory->memory, load->arguments[1], &load->edits);
    return true;
}

const struct operation try_any_pack = { .before_scan = try_any_path, .is_dry_run = true };
const struct operation try_allowed_pack = { .before_scan = try_allowed_path, .is_dry_run = true };
const struct operation try_without_pack = { leave_out, leave_out_of_memory, true };
