#include "server/load/write.h"

#include "packs/disk/files.h"
#include "packs/disk/hints.h"
#include "packs/scanner.h"
#include "packs/write.h"

bool write_read_address(struct write *write, struct text address)
{
    struct error *error = &write->load->error;
    if (!asset_address_parse(write->before->rules, address, &write->type, &write->key, error))
        return false;
    write->entry = store_find(&write->before->stores[write->type->number], write->key);
    return true;
}

bool write_find_pack(struct write *write, struct text name)
{
    struct error *error = &write->load->error;
    const struct pack_info *pack = write->pack = pack_order_find(write->before->packs, name);
    if (!pack && !text_equal(name, TEXT(BUILTIN_PACK)))
        return error_set(error, "unknown pack \"%.*s\"", TEXT_SHOWN(name));
    if (!pack || !pack->is_writable)
        return error_set_kind(
            error, ERROR_READ_ONLY,
            "the pack \"%.*s\" is not writable; only a folder marked `writable: true` "
            "under `packs` is, or a pack from PACK.CREATE",
            TEXT_SHOWN(name));
    return !pack->is_stale ||
           error_set(error, "the pack \"%.*s\" cannot be read now", TEXT_SHOWN(name));
}

/* A file of one store may define inline assets of others. */
static bool may_change(const struct write *write, const source_list *sources)
{
    const struct permissions *permissions =
        permissions_find(&write->load->next.config->permissions, write->load->request.token_name);
    for (size_t i = 0; permissions && i < sources->count; i++)
        for (uint32_t j = 0; j < sources->items[i]->definition_count; j++)
            if (!permissions_check(permissions, RIGHT_WRITE, CATEGORY_STORES,
                                   text_of(sources->items[i]->definitions[j].type->name),
                                   &write->load->error))
                return false;
    return true;
}

static bool validate(struct write *write)
{
    if (!may_change(write, &write->trial.added) || !may_change(write, &write->trial.retired))
        return false;
    write->trial.packs = shared_ref(write->load->edits.packs);
    problem_list_append(&write->trial.problems, &write->before->pack_problems);
    return validate_edits(write->before, &write->trial, write->is_forced, &write->after,
                          &write->load->error);
}

static void add_trial_source(struct write *write, const char *path, struct text key)
{
    const struct pack *pack =
        table_find(&write->load->inventory->packs, text_of(write->pack->path));
    char *shown = pack_show(pack, text_of(path));
    struct source_origin origin = { write->before->rules, write->type, pack->name, shown, key,
                                    write->kind };
    list_add(&write->trial.added, decode_within_limit(&origin, write->json));
    free(shown);
}

/* Fills `paths` with the files to write or remove, and the trial with the edits that this would be.
 */
static bool plan_files(struct write *write, const source_list *files, string_list *paths)
{
    for (size_t i = write->json.data && files->count ? files->count - 1 : 0; i < files->count;
         i++) {
        list_add(&write->trial.retired, shared_ref(files->items[i]));
        list_add(paths, xstrdup(pack_inner_path(write->pack, files->items[i]->file)));
    }
    if (!write->json.data)
        return true;
    if (files->count) {
        const struct source *last = files->items[files->count - 1];
        add_trial_source(write, pack_inner_path(write->pack, last->file),
                         text_of(last->definitions->key));
        return true;
    }
    struct error *error = &write->load->error;
    char *path =
        pack_path_for_key(write->pack->path, write->before->rules, write->type, write->key, error);
    if (path && write->kind == SOURCE_PATCH)
        string_replace(&path, pack_path_for_patch(write->pack->path, path, write->type, error));
    if (!path)
        return false;
    list_add(paths, path);
    add_trial_source(write, path, write->key);
    return true;
}

/* Then the load is never committed, and its outcome is the answer. */
static bool is_trial(const struct write *write)
{
    return write->load->request.is_dry_run;
}

static void adopt_trial(struct write *write)
{
    list_each (source, &write->trial.added)
        list_add(&write->load->edits.added, shared_ref(*source));
    list_each (source, &write->trial.retired)
        list_add(&write->load->edits.retired, shared_ref(*source));
}

bool write_to_disk(struct write *write, const source_list *files)
{
    struct error *error = &write->load->error;
    const char *pack = write->pack->path;
    string_list paths = { 0 };
    struct table hints = { 0 };
    bool ok = plan_files(write, files, &paths);
    if (is_trial(write)) {
        adopt_trial(write);
        string_list_clear(&paths);
        return ok;
    }
    ok = ok && validate(write);
    for (size_t i = 0; ok && i < paths.count; i++) {
        hints_add(&hints, text_of(pack), text_of(paths.items[i]));
        ok = write->json.data ? file_write_below(pack, paths.items[i], write->json, error)
                              : file_remove_below(pack, paths.items[i], error);
    }
    if (ok)
        load_scan(write->load, &hints);
    table_clear(&hints);
    string_list_clear(&paths);
    return ok;
}

/* The load's inventory is already changed. If this refuses, the whole load is dropped. */
bool write_finish_in_memory(struct write *write)
{
    struct load *load = write->load;
    memory_packs_describe(&load->inventory->memory, &load->edits);
    if (!memory_packs_check_limits(&load->inventory->memory, &load->error))
        return false;
    adopt_trial(write);
    return is_trial(write) || validate(write);
}

void write_in_memory(struct write *write, struct text pack_name)
{
    struct memory_pack *pack =
        memory_pack_edit(&write->load->inventory->memory, pack_name, write->before->rules);
    struct memory_asset asset = { write->type, write->key, write->json, .kind = write->kind };
    if (write->json.data)
        memory_pack_put(pack, &asset, &write->trial);
    else
        memory_pack_delete(pack, &asset, &write->trial);
}

struct write write_begin(struct load *load)
{
    load_build(load);
    return (struct write){ .load = load,
                           .before = shared_ref(load->next.registry),
                           .is_forced = load->request.is_forced };
}

bool write_end(struct write *write, bool ok)
{
    edits_clear(&write->trial);
    shared_unref(write->before);
    shared_unref(write->after);
    return ok;
}
