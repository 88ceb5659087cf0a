#include "server/media/guids.h"

#include "codecs/media/hlasset.h"

static void owner_clear(void *object)
{
    struct guid_owner *owner = object;
    free(owner->path);
    free(owner->rival);
}

bool guids_cover(const struct config *config, struct text path)
{
    struct import_plan plan;
    return import_plan_choose(&config->media, path, NO_TEXT, &plan, &(struct error){ 0 }) &&
           strcmp(plan.name, "hlasset") == 0;
}

static void add_owner(struct table *owners, struct guid guid, struct text path)
{
    char text[GUID_TEXT_BYTES];
    guid_write(text, guid);
    struct guid_owner *owner = table_find(owners, text_of(text));
    if (!owner)
        owner = table_adopt(owners, item_new(sizeof *owner, text_of(text), owner_clear));
    string_replace(owner->path ? &owner->rival : &owner->path, text_copy(path));
}

void guids_list(struct table *owners, struct common_reader *reader,
                const struct generation *generation)
{
    struct buffer start = { 0 };
    struct error unused = { 0 };
    struct guid guid;
    table_each (const struct common_file, file, &generation->registry->files) {
        struct common_read read = { generation->inventory, generation->registry->packs,
                                    file->item.name, HLASSET_GUID_END, true };
        if (guids_cover(generation->config, file->item.name) &&
            common_read(reader, &read, &start, &unused) == 0 &&
            hlasset_read_guid(buffer_text(&start), &guid))
            add_owner(owners, guid, file->item.name);
    }
    buffer_clear(&start);
    error_clear(&unused);
}
