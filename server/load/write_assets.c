/* ASSET.PUT, ASSET.DEL, PACK.FILL and SCENE.SAVE. */
#include "codecs/yaml/from_json.h"
#include "server/load/operations.h"
#include "server/load/write.h"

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
                             "syntax error; the options are IFVERSION version and FORCE");
    }
    return true;
}

static bool check_version(const struct write *write)
{
    char *version = entry_version(write->entry);
    bool ok = !write->expected_version.data || text_is(write->expected_version, version) ||
              error_set_kind(&write->load->error, ERROR_CONFLICT,
                             "the version is %s, not %.*s; read the asset again", version,
                             TEXT_SHOWN(write->expected_version));
    free(version);
    return ok;
}

/* The pack's own files for the key. Where it has the key twice, the last wins. */
static void list_files(const struct write *write, source_list *files)
{
    for (uint32_t i = 0; write->entry && i < write->entry->layer_count; i++) {
        const struct layer *layer = &write->entry->layers[i];
        if (!layer->is_retired && !layer_is_patch(layer) && !layer->definition->container &&
            text_equal(layer_pack(layer), write->pack->item.name))
            list_add(files, layer->definition->source);
    }
}

static bool fail_no_file(const struct write *write)
{
    const struct layer *layer =
        write->entry ? entry_pack_layer(write->entry, write->pack->item.name) : NULL;
    if (layer)
        return error_set(&write->load->error, "%s:%.*s is inline in %s; change that asset instead",
                         write->type->name, TEXT_SHOWN(write->key),
                         layer->definition->source->file);
    return error_set(&write->load->error, "the pack \"%s\" has no file for %s:%.*s",
                     write->pack->item.name.data, write->type->name, TEXT_SHOWN(write->key));
}

static bool write_one(struct load *load, struct text json)
{
    struct write write = write_begin(load);
    write.json = json;
    if (!read_options(&write, json.data ? 3 : 2) || !write_find_pack(&write, load->arguments[0]) ||
        !write_read_address(&write, load->arguments[1]) || !check_version(&write))
        return write_end(&write, false);
    source_list files = { 0 };
    list_files(&write, &files);
    bool ok = json.data || files.count || fail_no_file(&write);
    if (ok && write.pack->path) {
        ok = write_to_disk(&write, &files);
    } else if (ok) {
        write_in_memory(&write, load->arguments[0]);
        ok = write_finish_in_memory(&write);
    }
    list_clear(&files);
    return write_end(&write, ok);
}

static bool put(struct load *load)
{
    return write_one(load, load->arguments[2]);
}

static bool put_as_yaml(struct load *load)
{
    struct buffer yaml = { 0 };
    yaml_write(&yaml, load->arguments[2]);
    bool ok = write_one(load, buffer_text(&yaml));
    buffer_clear(&yaml);
    return ok;
}

static bool erase(struct load *load)
{
    return write_one(load, NO_TEXT);
}

static bool fill(struct load *load)
{
    struct write write = write_begin(load);
    struct text name = load->arguments[0];
    const struct memory_pack *pack = memory_pack_find(&load->inventory->memory, name);
    if (load->argument_count % 2 == 0)
        return write_end(
            &write,
            error_set(&load->error, "wrong number of arguments: each address needs its JSON"));
    if (pack ? !write_find_pack(&write, name)
             : !check_new_pack_name(write.before->packs, name, &load->error))
        return write_end(&write, false);
    for (size_t i = 1; i < load->argument_count; i += 2) {
        write.json = load->arguments[i + 1];
        if (!write_read_address(&write, load->arguments[i]))
            return write_end(&write, false);
        write_in_memory(&write, name);
    }
    return write_end(&write, write_finish_in_memory(&write));
}

const struct operation put_asset = { .after_scan = put };
const struct operation delete_asset = { .after_scan = erase };
const struct operation fill_pack = { .after_scan = fill };
const struct operation put_scene = { .after_scan = put_as_yaml };
const struct operation try_asset = { .after_scan = put,
                                     .is_dry_run = true,
                                     .trusts_last_scan = true };
