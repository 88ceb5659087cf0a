#include "server/load/write.h"

#include "packs/disk/hints.h"
#include "packs/scanner.h"
#include "packs/write.h"
#include "server/load/manage.h"

bool write_read_address(struct write *write, struct text address)
{
    struct error *error = &write->load->error;
    if (!asset_address_parse(write->before->rules, address, &write->type, &write->key, error))
        return false;
    write->entry = store_find(&write->before->stores[write->type->number], write->key);
    return true;
}

static const struct pack *folder_of(const struct write *write)
{
    return table_find(&write->load->inventory->packs, text_of(write->pack->path));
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
    return !pack->path || !folder_of(write)->is_unreadable ||
           error_set(error, "the pack \"%.*s\" cannot be read now", TEXT_SHOWN(name));
}

bool write_make_pack(struct write *write, struct text name)
{
    struct load *load = write->load;
    if (!check_new_pack_name(write->before->packs, name, &load->error))
        return false;
    if (load_has_generator(load, name))
        return error_set(&load->error, "a generator is registered for the pack \"%.*s\"",
                         TEXT_SHOWN(name));
    if (!write_may_make_pack(write, name))
        return false;
    memory_pack_edit(&load->inventory->memory, name, write->before->rules);
    return memory_packs_check_limits(&load->inventory->memory, &load->error);
}

char *write_show_path(const struct write *write, const char *path)
{
    return pack_show(folder_of(write), text_of(path));
}

static void add_trial_source(struct write *write, const char *path, struct text key)
{
    const struct pack *pack = folder_of(write);
    char *shown = write_show_path(write, path);
    struct source_origin origin = { write->before->rules, write->type, pack->name, shown, key,
                                    write->kind,          path };
    list_add(&write->trial.added, decode_within_limit(&origin, write->json));
    free(shown);
}

void write_list_files(const struct write *write, bool patches, source_list *files)
{
    for (uint32_t i = 0; write->entry && i < write->entry->layer_count; i++) {
        const struct layer *layer = &write->entry->layers[i];
        if (!layer->is_retired && layer_is_patch(layer) == patches &&
            !layer->definition->container && !layer->definition->source->extras->patched &&
            text_equal(layer_pack(layer), write->pack->item.name))
            list_add(files, layer->definition->source);
    }
}

char *write_find_path(const struct write *write, const struct source *old)
{
    if (old)
        return xstrdup(pack_inner_path(write->pack, old->file));
    struct error *error = &write->load->error;
    char *path =
        pack_path_for_key(write->pack->path, write->before->rules, write->type, write->key, error);
    if (path && write->kind == SOURCE_PATCH)
        string_replace(&path, pack_path_for_patch(write->pack->path, write->before->rules, path,
                                                  write->type, error));
    return path;
}

/* Fills `paths` with the files to write or remove, and the trial with the edits that this would be.
 */
static bool plan_files(struct write *write, const source_list *files, string_list *paths)
{
    for (size_t i = write->json.data && files->count ? files->count - 1 : 0; i < files->count;
         i++) {
        list_add(&write->trial.retired, shared_ref(files->items[i]));
        list_add(paths, write_find_path(write, files->items[i]));
    }
    if (!write->json.data)
        return true;
    if (files->count) {
        const struct source *last = files->items[files->count - 1];
        add_trial_source(write, pack_inner_path(write->pack, last->file),
                         text_of(last->definitions->key));
        return true;
    }
    char *path = write_find_path(write, NULL);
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

/* The answer must hold for what the scan found, and not only for what was sent. */
static bool check_read_back(const struct write *write, const char *path)
{
    const struct pack *pack = folder_of(write);
    const struct node *node = pack ? pack_find_node(pack, text_of(path)) : NULL;
    const struct source *found = node ? node->source : NULL;
    bool is_as_written =
        write->json.data ? found && source_equal(found, write->trial.added.items[0]) : !found;
    return is_as_written ||
           error_set(&write->load->error, "%s/%s did not read back as it was %s: %s",
                     write->pack->path, path, write->json.data ? "written" : "left",
                     found && source_failure(found) ? source_failure(found)->message
                                                    : "it, or its pack, has changed meanwhile");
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
    ok = ok && write_validate(write);
    for (size_t i = 0; ok && i < paths.count; i++) {
        hints_add(&hints, text_of(pack), text_of(paths.items[i]));
        ok = file_changes_make(&write->load->files, pack, paths.items[i], write->json, error);
    }
    if (ok)
        load_scan(write->load, &hints);
    list_each (path, &paths)
        ok = ok && check_read_back(write, *path);
    table_clear(&hints);
    string_list_clear(&paths);
    return ok;
}

/* The load's inventory is already changed. If this refuses, the whole load is dropped. */
bool write_finish_in_memory(struct write *write)
{
    struct load *load = write->load;
    memory_packs_describe(&load->inventory->memory, &load->edits);
    /* A lowered limit must not stand in the way of making room. */
    if (write->json.data && !memory_packs_check_limits(&load->inventory->memory, &load->error))
        return false;
    adopt_trial(write);
    return is_trial(write) || write_validate(write);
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

bool write_file(struct write *write, const source_list *files)
{
    if (write->pack->path)
        return write_to_disk(write, files);
    write_in_memory(write, write->pack->item.name);
    return write_finish_in_memory(write);
}

struct write write_begin(struct load *load)
{
    load_build(load);
    return (struct write){ .load = load,
                           .before = shared_ref(load->next.registry),
                           .is_forced = load->request.is_forced,
                           .permissions = permissions_find(&load->next.config->permissions,
                                                           load->request.token_name) };
}

bool write_end(struct write *write, bool ok)
{
    edits_clear(&write->trial);
    shared_unref(write->before);
    return ok;
}
