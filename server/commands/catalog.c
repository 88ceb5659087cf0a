#include "codecs/json/write.h"
#include "config/permissions.h"
#include "server/commands/address.h"
#include "server/commands/handlers.h"
#include "server/commands/services.h"
#include "server/load/lasting.h"
#include "store/questions/report.h"

void command_index_table(struct call *call)
{
    const struct store *store;
    if (!address_find_indexed_store(call, call->arguments[0], &store))
        return;
    struct buffer json = { 0 };
    struct buffer placeholders = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "id", call->ledger_id);
    json_open(&json, "keys", '[');
    buffer_add_char(&placeholders, '[');
    for (uint32_t index = 0; index < store->numbering.count; index++) {
        struct indexed indexed = store_at_index(store, index);
        json_put_string(&json, NULL, indexed.key);
        if (indexed.is_placeholder)
            json_put_integer(&placeholders, NULL, index);
    }
    buffer_add_char(&placeholders, ']');
    buffer_add_char(&json, ']');
    json_put_json(&json, "placeholders", buffer_text(&placeholders));
    buffer_add_char(&json, '}');
    buffer_clear(&placeholders);
    reply_json(&call->reply, &json);
}

void command_index_digest(struct call *call)
{
    const struct store *store;
    if (!address_find_indexed_store(call, call->arguments[0], &store))
        return;
    int64_t count = store->numbering.count;
    if (call->count > 1 && !call_integer(call, call->arguments[1], &count))
        return;
    if (count < 0 || count > store->numbering.count) {
        reply_error(&call->reply, "ERR the count must be from 0 to %u, the indexes that %s has",
                    store->numbering.count, store->type->name);
        return;
    }
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    json_put_string(&json, "id", call->ledger_id);
    json_put_integer(&json, "count", count);
    json_put_string(
        &json, "digest",
        digest_show(numbering_digest_of_first(&store->numbering, (uint32_t)count)).digits);
    buffer_add_char(&json, '}');
    reply_json(&call->reply, &json);
}

static void put_store(struct buffer *json, const struct store *store,
                      const struct permissions *permissions)
{
    json_open(json, NULL, '{');
    json_put_string(json, "name", store->type->name);
    json_put_string(json, "path", store->type->path);
    json_put_string(json, "extension", store->type->extension);
    json_put_bool(json, "indexed", store->type->indexed);
    json_put_string(json, "placeholder", store->type->placeholder_key);
    json_open(json, "loads_after", '[');
    list_each (earlier, &store->type->loads_after)
        if (permissions_allow_store(permissions, *earlier))
            json_put_string(json, NULL, (*earlier)->name);
    buffer_add_char(json, ']');
    json_put_integer(json, "assets", (int64_t)store->served_count);
    buffer_add_char(json, '}');
}

void command_store_list(struct call *call)
{
    struct buffer json = { 0 };
    buffer_add_char(&json, '[');
    list_each (type, &call->registry->rules->load_order)
        if (permissions_allow_store(call->permissions, *type))
            put_store(&json, &call->registry->stores[(*type)->number], call->permissions);
    buffer_add_char(&json, ']');
    reply_json(&call->reply, &json);
}

static void put_pack(struct buffer *json, const struct pack_info *pack,
                     const struct runtime *runtime)
{
    json_open(json, NULL, '{');
    json_put_string(json, "name", pack->item.name.data);
    json_put_string(json, "path", pack->path);
    json_put_string(json, "version", pack->version);
    json_put_bool(json, "archive", pack->is_archive);
    json_put_bool(json, "writable", pack->is_writable);
    json_put_bool(json, "stale", pack->is_stale);
    if (pack->path && string_list_has(&runtime->lasting.added, pack->path))
        json_put_bool(json, "persisted", true);
    buffer_add_char(json, '}');
}

void command_pack_list(struct call *call)
{
    struct buffer json = { 0 };
    buffer_add_char(&json, '[');
    list_each (pack, &call->registry->packs->packs)
        put_pack(&json, *pack, call->services->runtime);
    buffer_add_char(&json, ']');
    reply_json(&call->reply, &json);
}

void command_pack_persisted(struct call *call)
{
    const struct runtime *runtime = call->services->runtime;
    struct buffer json = { 0 };
    buffer_add_char(&json, '[');
    list_each (change, &runtime->lasting_changes) {
        char *path = lasting_show(change);
        json_open(&json, NULL, '{');
        json_put_string(&json, "change", change->is_removal ? "remove" : "add");
        json_put_string(&json, "name", change->name);
        json_put_string(&json, "path", path);
        json_put_bool(&json, "in_force", lasting_is_in_force(runtime, change));
        buffer_add_char(&json, '}');
        free(path);
    }
    buffer_add_char(&json, ']');
    reply_json(&call->reply, &json);
}

void command_pack_keys(struct call *call)
{
    if (!address_check_pack(call, call->arguments[0]))
        return;
    struct buffer json = { 0 };
    entry_list entries = { 0 };
    buffer_add_char(&json, '[');
    list_each (type, &call->registry->rules->load_order) {
        entries.count = 0;
        table_each (const struct entry, entry, &call->registry->stores[(*type)->number].entries) {
            const struct layer *layer = entry_pack_layer(entry, call->arguments[0]);
            if (layer && layer->resolved.value)
                list_add(&entries, entry);
        }
        list_sort(&entries, item_compare);
        entries_put_addresses(&json, &entries);
    }
    buffer_add_char(&json, ']');
    list_clear(&entries);
    reply_json(&call->reply, &json);
}

void command_problems(struct call *call)
{
    struct report report = { 0 };
    struct buffer json = { 0 };
    report_all(&report, call->registry, true);
    report_write_json(&json, NULL, &report);
    report_clear(&report);
    reply_json(&call->reply, &json);
}
