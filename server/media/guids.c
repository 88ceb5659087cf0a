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

void guids_list(struct table *owners, struct common_reader *reader, const struct standing *standing)
{
    struct buffer start = { 0 };
    struct error unused = { 0 };
    struct guid guid;
    table_each (const struct common_file, file, &standing->registry->files) {
        struct common_read read = { standing->inventory, standing->registry->packs, file->item.key,
                                    HLASSET_GUID_END, true };
        if (guids_cover(standing->config, file->item.key) &&
            common_read(reader, &read, &start, &unused) == 0 &&
            hlasset_read_guid(buffer_text(&start), &guid))
            add_owner(owners, guid, file->item.key);
    }
    buffer_clear(&start);
    error_clear(&unused);
}
