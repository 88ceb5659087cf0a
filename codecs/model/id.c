#include "codecs/model/id.h"

#include "codecs/base/fold.h"

void asset_id_write(struct buffer *out, const struct store_type *type, struct text key)
{
    buffer_add(out, type->item.name);
    buffer_add_char(out, ':');
    fold_append(out, key);
}

struct asset_id *asset_id_new(const struct store_type *type, struct text key)
{
    struct buffer address = { 0 };
    asset_id_write(&address, type, key);
    struct asset_id *id =
        item_new(offsetof(struct asset_id, key) + key.length + 1, buffer_text(&address), NULL);
    id->store = type->number;
    text_place(id->key, key);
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
    struct text key = id->item.name;
    text_cut(&key, ':');
    return key;
}

bool asset_address_parse(const struct ruleset *rules, struct text address,
                         const struct store_type **type, struct text *key, struct error *error)
{
    *key = address;
    struct text store = text_cut(key, ':');
    if (!key->length)
        return error_set(error, "'%.*s' is not an address; write Store:Key", TEXT_SHOWN(address));
    *type = ruleset_find(rules, store);
    if (!*type) {
        string_replace(&error->message, ruleset_explain_unknown(rules, store));
        return false;
    }
    if (key->length > rules->limits.key_bytes)
        return error_set(error, "limit: the key is longer than %zu bytes (limits.key_bytes)",
                         rules->limits.key_bytes);
    return text_is_plain(*key, SIZE_MAX) ||
           error_set(error, "a key must be UTF-8 text without control characters");
}
