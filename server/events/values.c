#include "server/events/values.h"

#include "codecs/base/fold.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"

struct gatherer {
    struct buffer *json;
    size_t max_bytes;
    const struct registry *registry;
    struct table seen; /* Folded addresses. */
    struct buffer store_name;
    const struct store *store; /* NULL if it is gone. */
    struct buffer address;
    struct buffer folded;
};

static bool put_value(struct gatherer *gatherer, struct text escaped_key)
{
    struct buffer *address = &gatherer->address;
    struct text store_name = buffer_text(&gatherer->store_name);
    address->length = gatherer->folded.length = 0;
    json_unescape(address, escaped_key);
    fold_append(&gatherer->folded, store_name);
    buffer_add_char(&gatherer->folded, ':');
    fold_append(&gatherer->folded, buffer_text(address));
    struct text folded = buffer_text(&gatherer->folded);
    if (table_find(&gatherer->seen, folded))
        return true;
    table_add_name(&gatherer->seen, folded);

    const struct entry *entry =
        gatherer->store ? table_find(&gatherer->store->entries, folded) : NULL;
    struct text value = entry && entry->served ? entry->value : TEXT("null");
    if (gatherer->json->length + value.length > gatherer->max_bytes)
        return false;
    address->length = 0;
    json_escape(address, gatherer->store ? text_of(gatherer->store->type->name) : store_name);
    buffer_add_char(address, ':');
    buffer_add(address, escaped_key);
    json_put_escaped(gatherer->json, buffer_text(address));
    buffer_add(gatherer->json, value);
    return true;
}

static bool put_store(struct gatherer *gatherer, struct text item)
{
    static const char *const lists[] = { "loaded", "removed" };
    gatherer->store_name.length = 0;
    json_unescape(&gatherer->store_name, json_unquote(json_member(item, TEXT("store"))));
    const struct store_type *type =
        ruleset_find(gatherer->registry->rules, buffer_text(&gatherer->store_name));
    gatherer->store = type ? &gatherer->registry->stores[type->number] : NULL;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (struct json_cursor key = json_enter(json_member(item, text_of(lists[i])));
             json_step(&key);)
            if (!put_value(gatherer, json_unquote(key.value)))
                return false;
    return true;
}

static bool put_message(struct gatherer *gatherer, const struct missed *missed, struct text message)
{
    struct text stores = json_member(message, TEXT("stores"));
    for (struct json_cursor item = json_enter(stores); json_step(&item);)
        if (missed_includes(missed, item.value) && !put_store(gatherer, item.value))
            return false;
    return stores.data != NULL;
}

bool values_put(struct buffer *json, const struct missed *missed, const struct registry *registry,
                size_t max_bytes)
{
    struct gatherer gatherer = { .json = json, .max_bytes = max_bytes, .registry = registry };
    bool ok = true;
    json_open(json, "values", '{');
    /* Newest first. A key that is respelled is loaded, so that gives the present spelling. */
    for (size_t i = missed->messages.count; ok && i--;)
        ok = put_message(&gatherer, missed, blob_text(missed->messages.items[i]));
    buffer_add_char(json, '}');
    table_clear(&gatherer.seen);
    buffer_clear(&gatherer.store_name);
    buffer_clear(&gatherer.address);
    buffer_clear(&gatherer.folded);
    return ok;
}
