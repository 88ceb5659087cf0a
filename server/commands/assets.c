#include "codecs/asset/tags.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "server/commands/address.h"
#include "server/commands/handlers.h"
#include "server/report/excerpt.h"
#include "store/origins.h"
#include "store/questions/questions.h"

static void add_tag(void *context, struct text tag)
{
    list_add((string_list *)context, text_copy(tag));
}

static void put_tags(struct buffer *json, const struct entry *entry)
{
    string_list tags = { 0 };
    tags_each(entry_tags(entry), add_tag, &tags);
    string_list_sort(&tags);
    json_put_strings(json, "tags", &tags);
    string_list_clear(&tags);
}

static const char *parent_of(const struct registry *registry, const struct resolved *resolved)
{
    const struct definition *definition = resolved->definition;
    if (!resolved->has_parent)
        return definition->parent_is_implied ? NULL : definition->parent_key;
    const struct entry *parent = registry_find_parent(registry, definition);
    return parent ? entry_spelling(parent)->key : definition->parent_key;
}

static void put_index(struct buffer *json, uint32_t index)
{
    if (index == NO_INDEX)
        json_put_string(json, "index", NULL);
    else
        json_put_integer(json, "index", index);
}

static void put_info(struct buffer *json, const struct registry *registry,
                     const struct target *target)
{
    static const struct resolved placeholder;
    const struct entry *entry = target->entry;
    const struct resolved *resolved = entry ? &entry_base(entry)->resolved : &placeholder;
    const struct resolved *patched = entry ? &entry->served->resolved : &placeholder;
    const struct definition *definition = resolved->definition;
    const struct pack_info *pack =
        entry ? pack_order_find(registry->packs, layer_pack(entry_base(entry))) : NULL;
    char *container =
        entry && definition->container ? definition_address(definition->container) : NULL;
    json_put_string(json, "store", target->store->type->name);
    json_put_string(json, "key", entry ? definition->key : target->numbered->key);
    json_put_string(json, "pack", pack ? pack->item.name.data : BUILTIN_PACK);
    json_put_string(json, "file", entry ? definition->source->file : NULL);
    put_index(json, entry ? entry->index : target->numbered->index);
    json_put_string(json, "parent", entry ? parent_of(registry, resolved) : NULL);
    json_put_string(json, "container", container);
    put_tags(json, entry);
    json_put_bool(json, "stale", patched->is_stale || (pack && pack->is_stale));
    json_put_bool(json, "incomplete", patched->is_incomplete);
    json_put_bool(json, "placeholder", !entry);
    char *version = entry_version(entry);
    json_put_string(json, "version", version);
    free(version);
    free(container);
}

bool asset_is_large(struct call *call)
{
    struct target target;
    if (!address_find_value(call, call->arguments[0], &target) || !target.entry)
        return false;
    const struct entry *entry = target.entry;
    size_t bytes = target.value.length;
    for (uint32_t i = 0; i < entry->layer_count && bytes <= SLOW_BYTE_COUNT; i++)
        bytes += sizeof entry->layers[i] + entry->layers[i].definition->body_length +
                 blob_text(entry->layers[i].resolved.value).length;
    return bytes > SLOW_BYTE_COUNT;
}

void command_asset_info(struct call *call)
{
    struct target target;
    if (!address_find_value(call, call->arguments[0], &target))
        return;
    if (!target.entry && !target.numbered) {
        reply_nil(&call->reply);
        return;
    }
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    put_info(&json, call->registry, &target);
    buffer_add_char(&json, '}');
    reply_json(&call->reply, &json);
}

void command_asset_under(struct call *call)
{
    struct target target;
    if (!address_find_value(call, call->arguments[0], &target) ||
        !address_check_pack(call, call->arguments[1]))
        return;
    const struct layer *layer =
        target.entry ? entry_pack_layer(target.entry, call->arguments[1]) : NULL;
    const struct layer *below = layer ? entry_value_below(target.entry, layer) : NULL;
    reply_value(&call->reply, below   ? resolved_served(&below->resolved)
                              : layer ? NO_TEXT
                                      : target.value);
}

void command_asset_export(struct call *call)
{
    struct target target;
    struct buffer json = { 0 };
    if (call->count > 1 && !text_is(call->arguments[1], "OWN")) {
        call_fail_usage(call);
    } else if (!address_find_value(call, call->arguments[0], &target)) {
        return;
    } else if (!target.entry || call->count > 1) {
        reply_value(&call->reply, target.entry ? definition_body(definition_as_written(
                                                     entry_base(target.entry)->resolved.definition))
                                               : NO_TEXT);
    } else {
        export_write(&json, call->registry, entry_base(target.entry), call->reply.max_bytes);
        reply_json(&call->reply, &json);
    }
}

void command_asset_source(struct call *call)
{
    struct target target;
    if (!address_check_pack(call, call->arguments[1]) ||
        !address_find_value(call, call->arguments[0], &target))
        return;
    const struct entry *entry = target_any_entry(call, &target);
    const struct layer *layer = entry ? entry_pack_layer(entry, call->arguments[1]) : NULL;
    const struct source *source = layer ? layer_own_file(layer) : NULL;
    const struct pack_info *pack = pack_order_find(call->registry->packs, call->arguments[1]);
    struct excerpts excerpts = { .keeps_to_packs = true };
    struct text text = source ? definition_body(source->definitions) : NO_TEXT;
    if (source && pack && pack->path)
        text = excerpts_read(&excerpts, call->registry, source->pack->data, source->file);
    /* An editor that took the part before a bad byte for the whole would lose the rest. */
    reply_text(&call->reply, excerpts.text.complaint ? NO_TEXT : text);
    excerpts_clear(&excerpts);
}

static void reply_related(struct call *call,
                          void (*list)(const struct registry *, const struct entry *, entry_list *))
{
    struct target target;
    if (!address_find_value(call, call->arguments[0], &target))
        return;
    entry_list entries = { 0 };
    if (target.entry)
        list(call->registry, target.entry, &entries);
    reply_addresses(call, &entries);
    list_clear(&entries);
}

void command_asset_children(struct call *call)
{
    reply_related(call, registry_list_children);
}

void command_asset_contained(struct call *call)
{
    reply_related(call, registry_list_contained);
}
