#include "codecs/asset/id.h"

#include "codecs/base/fold.h"

void asset_id_write(struct buffer *out, const struct store_type *type, struct text key)
{
    buffer_add(out, type->item.key);
    buffer_add_char(out, ':');
    fold_append(out, key);
}

struct asset_id *asset_id_new(const struct store_type *type, struct text key)
{
    struct buffer address = { 0 };
    asset_id_write(&address, type, key);
    struct asset_id *id = item_new(sizeof *id, buffer_text(&address), NULL);
    id->store = type->number;
    buffer_clear(&address);
    return id;
}

struct asset_id *asset_id_new_file(struct text path)
{
    struct asset_id *id = item_new(sizeof *id, path, NULL);
    id->store = NO_STORE;
    return id;
}

struct text asset_id_folded_key(const struct asset_id *id)
{
    struct text key = id->item.key;
    text_cut(&key, ':');
    return key;
}
