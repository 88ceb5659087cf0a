/* Writes of whole assets. */
#include "codecs/yaml/convert.h"
#include "server/load/stages.h"
#include "server/load/write.h"

static bool check_version(const struct write *write)
{
    struct text expected = write->load->request.expected_version;
    char *version = entry_version(write->entry);
    bool ok = !expected.data || text_is(expected, version) ||
              error_set_kind(&write->load->error, ERROR_CONFLICT,
                             "the version is %s, not %.*s; read the asset again", version,
                             TEXT_SHOWN(expected));
    free(version);
    return ok;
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
    if (!write_find_pack(&write, load->request.pack) ||
        !write_read_address(&write, load->request.address) || !check_version(&write))
        return write_end(&write, false);
    source_list files = { 0 };
    write_list_files(&write, false, &files);
    bool ok = (json.data || files.count || fail_no_file(&write)) && write_file(&write, &files);
    list_clear(&files);
    return write_end(&write, ok);
}

bool put_asset(struct load *load)
{
    if (!load->request.writes_yaml)
        return write_one(load, load->request.json);
    struct buffer yaml = { 0 };
    yaml_write(&yaml, load->request.json);
    bool ok = write_one(load, buffer_text(&yaml));
    buffer_clear(&yaml);
    return ok;
}

bool delete_asset(struct load *load)
{
    return write_one(load, NO_TEXT);
}

bool fill_pack(struct load *load)
{
    struct write write = write_begin(load);
    struct text name = load->request.pack;
    const struct memory_pack *pack = memory_pack_find(&load->inventory->memory, name);
    if (pack ? !write_find_pack(&write, name) : !write_make_pack(&write, name))
        return write_end(&write, false);
    list_each (asset, &load->request.assets) {
        write.json = asset->json;
        if (!write_read_address(&write, asset->address))
            return write_end(&write, false);
        write_in_memory(&write, name);
    }
    return write_end(&write, write_finish_in_memory(&write));
}
