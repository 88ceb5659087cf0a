/* ASSET.PUT, ASSET.DEL and PACK.FILL. Each first builds what is on disk now, checks the write
 * against that, and only then changes anything. Loads run one at a time, so no other write comes
 * between. */
#include "packs/hints.h"
#include "packs/scanner.h"
#include "packs/write.h"
#include "server/reload/operations.h"
#include "server/reload/vet.h"

struct write {
    struct load *load;
    const struct registry *before;
    const struct pack_info *pack;
    const struct store_type *type;
    struct text key;
    struct text json; /* None to delete. */
    struct text expected_version;
    bool is_forced;
    const struct entry *entry; /* May be NULL. */
    struct edits trial;
};

static bool read_options(struct write *write, size_t first)
{
    const struct load *load = write->load;
    for (size_t i = first; i < load->argument_count; i++) {
        if (text_is(load->arguments[i], "FORCE"))
            write->is_forced = true;
        else if (text_is(load->arguments[i], "IFVERSION") && i + 1 < load->argument_count)
            write->expected_version = load->arguments[++i];
        else
            return error_set(&write->load->error,
                             "ERR syntax error; the options are IFVERSION version and FORCE");
    }
    return true;
}

static bool read_address(struct write *write, struct text address)
{
    struct error *error = &write->load->error;
    if (!asset_address_parse(write->before->rules, address, &write->type, &write->key, error))
        return error_set(error, "ERR %s", error->message);
    write->entry = store_find(&write->before->stores[write->type->number], write->key);
    return true;
}

static bool find_pack(struct write *write, struct text name)
{
    struct error *error = &write->load->error;
    const struct pack_info *pack = write->pack = pack_order_find(write->before->packs, name);
    if (!pack && !text_equal(name, TEXT(BUILTIN_PACK)))
        return error_set(error, "ERR unknown pack \"%.*s\"", TEXT_SHOWN(name));
    if (!pack || !pack->is_writable)
        return error_set(
            error,
            "READONLY the pack \"%.*s\" is not writable; only a folder marked `writable: true` "
            "under `packs` is, or a pack from PACK.CREATE",
            TEXT_SHOWN(name));
    return !pack->is_stale ||
           error_set(error, "ERR the pack \"%.*s\" cannot be read now", TEXT_SHOWN(name));
}

static bool check_version(const struct write *write)
{
    char *version = entry_version(write->entry);
    bool ok =
        !write->expected_version.data || text_is(write->expected_version, version) ||
        error_set(&write->load->error, "CONFLICT the version is %s, not %.*s; read the asset again",
                  version, TEXT_SHOWN(write->expected_version));
    free(version);
    return ok;
}

/* The pack's own files for the key. There are several if it has the key twice, and the last wins.
 */
static void list_files(const struct write *write, source_list *files)
{
    for (uint32_t i = 0; write->entry && i < write->entry->layer_count; i++) {
        const struct layer *layer = &write->entry->layers[i];
        if (!layer->is_retired && !layer_is_patch(layer) && !layer->definition->container &&
            text_equal(layer_pack(layer), write->pack->item.key))
            list_add(files, layer->definition->source);
    }
}

static bool fail_no_file(const struct write *write)
{
    const struct layer *layer =
        write->entry ? entry_pack_layer(write->entry, write->pack->item.key) : NULL;
    if (layer)
        return error_set(
            &write->load->error, "ERR %s:%.*s is inline in %s; change that asset instead",
            write->type->name, TEXT_SHOWN(write->key), layer->definition->source->file);
    return error_set(&write->load->error, "ERR the pack \"%s\" has no file for %s:%.*s",
                     write->pack->item.key.data, write->type->name, TEXT_SHOWN(write->key));
}

static bool vet(struct write *write)
{
    write->trial.packs = shared_ref(write->load->edits.packs);
    problem_list_append(&write->trial.problems, &write->before->pack_problems);
    return vet_edits(write->before, &write->trial, write->is_forced, &write->load->error);
}

static const char *inner_path(const struct pack_info *pack, const char *shown)
{
    return strcmp(pack->path, ".") == 0 ? shown : shown + strlen(pack->path) + 1;
}

static void add_trial_source(struct write *write, const char *path, struct text key)
{
    const struct pack *pack =
        table_find(&write->load->inventory->packs, text_of(write->pack->path));
    char *shown = pack_show(pack, text_of(path));
    struct source_origin origin = { write->before->rules, write->type, pack->name, shown, key };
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
        list_add(paths, xstrdup(inner_path(write->pack, files->items[i]->file)));
    }
    if (!write->json.data)
        return true;
    if (files->count) {
        add_trial_source(write, paths->items[0],
                         text_of(write->trial.retired.items[0]->definitions->key));
        return true;
    }
    struct error *error = &write->load->error;
    char *path =
        pack_path_for_key(write->pack->path, write->before->rules, write->type, write->key, error);
    if (!path)
        return error_set(error, "ERR %s", error->message);
    list_add(paths, path);
    add_trial_source(write, path, write->key);
    return true;
}

static bool write_to_disk(struct write *write, const source_list *files)
{
    struct error *error = &write->load->error;
    const char *pack = write->pack->path;
    string_list paths = { 0 };
    struct table hints = { 0 };
    bool ok = plan_files(write, files, &paths) && vet(write);
    for (size_t i = 0; ok && i < paths.count; i++) {
        hints_add(&hints, text_of(pack), text_of(paths.items[i]));
        if (write->json.data ? !pack_write_file(pack, paths.items[i], write->json, error)
                             : !pack_remove_file(pack, paths.items[i], error))
            ok = error_set(error, "ERR %s", error->message);
    }
    if (ok)
        load_scan(write->load, &hints);
    table_clear(&hints);
    string_list_clear(&paths);
    return ok;
}

/* The load's inventory is already changed. If this refuses, the whole load is dropped. */
static bool finish_in_memory(struct write *write)
{
    struct load *load = write->load;
    memory_describe(&load->inventory->memory, &load->edits);
    if (!memory_check_limits(&load->inventory->memory, &load->error))
        return error_set(&load->error, "ERR %s", load->error.message);
    list_each (source, &write->trial.added)
        list_add(&load->edits.added, shared_ref(*source));
    list_each (source, &write->trial.retired)
        list_add(&load->edits.retired, shared_ref(*source));
    return vet(write);
}

static void change_in_memory(struct write *write, struct text pack_name)
{
    struct memory_pack *pack =
        memory_edit(&write->load->inventory->memory, pack_name, write->before->rules);
    if (write->json.data)
        memory_put(pack, &(struct memory_asset){ write->type, write->key, write->json },
                   &write->trial);
    else
        memory_delete(pack, write->type, write->key, &write->trial);
}

static struct write begin(struct load *load)
{
    load_build(load);
    return (struct write){ .load = load, .before = shared_ref(load->next.registry) };
}

static bool end(struct write *write, bool ok)
{
    edits_clear(&write->trial);
    shared_unref(write->before);
    return ok;
}

static bool write_one(struct load *load, struct text json)
{
    struct write write = begin(load);
    write.json = json;
    if (!read_options(&write, json.data ? 3 : 2) || !find_pack(&write, load->arguments[0]) ||
        !read_address(&write, load->arguments[1]) || !check_version(&write))
        return end(&write, false);
    source_list files = { 0 };
    list_files(&write, &files);
    bool ok = json.data || files.count || fail_no_file(&write);
    if (ok && write.pack->path) {
        ok = write_to_disk(&write, &files);
    } else if (ok) {
        change_in_memory(&write, load->arguments[0]);
        ok = finish_in_memory(&write);
    }
    list_clear(&files);
    return end(&write, ok);
}

static bool put(struct load *load)
{
    return write_one(load, load->arguments[2]);
}

static bool erase(struct load *load)
{
    return write_one(load, NO_TEXT);
}

static bool fill(struct load *load)
{
    struct write write = begin(load);
    struct text name = load->arguments[0];
    const struct memory_pack *pack = memory_find(&load->inventory->memory, name);
    if (load->argument_count % 2 == 0)
        return end(&write, error_set(&load->error,
                                     "ERR wrong number of arguments: each address needs its JSON"));
    if (pack ? !find_pack(&write, name)
             : !check_new_pack_name(write.before->packs, name, &load->error))
        return end(&write, false);
    for (size_t i = 1; i < load->argument_count; i += 2) {
        write.json = load->arguments[i + 1];
        if (!read_address(&write, load->arguments[i]))
            return end(&write, false);
        change_in_memory(&write, name);
    }
    return end(&write, finish_in_memory(&write));
}

const struct operation put_asset = { .after_scan = put };
const struct operation delete_asset = { .after_scan = erase };
const struct operation fill_pack = { .after_scan = fill };
