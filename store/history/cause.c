#include "store/history/cause.h"

static const struct entry *find_entry(const struct registry *registry, struct text address)
{
    struct text key = address;
    const struct store_type *type =
        registry ? table_find(&registry->rules->by_name, text_cut(&key, ':')) : NULL;
    return type ? table_find(&registry->stores[type->number].entries, address) : NULL;
}

/* As a child would inherit it. */
static struct text value_at(const struct registry *registry, struct text address)
{
    return entry_written(find_entry(registry, address));
}

static bool has_same_text(const struct entry *entry, const struct definition *definition)
{
    struct layer_range layers = entry_layers_in_place(entry, definition->source);
    list_each (layer, &layers) {
        const struct definition *other = (*layer)->definition;
        if (!(*layer)->is_retired &&
            !other->source->extras->patched == !definition->source->extras->patched &&
            text_equal(definition_body(other), definition_body(definition)) &&
            strcmp(other->key, definition->key) == 0)
            return true;
    }
    return false;
}

/* The highest layer's whose own text `other` lacks. */
static const struct source *find_own_change(const struct entry *entry, const struct entry *other,
                                            bool of_results)
{
    for (uint32_t i = entry ? entry->layer_count : 0; i--;) {
        const struct definition *definition = entry->layers[i].definition;
        if (!entry->layers[i].is_retired && !definition->source->extras->patched == !of_results &&
            !has_same_text(other, definition))
            return definition->source;
    }
    return NULL;
}

static const struct patched *patched_of(const struct entry *entry)
{
    return entry && entry_base(entry)
               ? entry_base(entry)->resolved.definition->source->extras->patched
               : NULL;
}

static const char *find_other_patch(const struct patched *patched, const struct patched *other)
{
    struct table others = { 0 };
    const char *file = NULL;
    for (size_t i = 0; other && i < other->patches.count; i++)
        table_put(&others, other->patches.items[i]);
    for (size_t i = 0; patched && i < patched->patches.count; i++) {
        const struct json_file *patch = patched->patches.items[i];
        const struct json_file *same = table_find_like(&others, &patch->item);
        if (!same || !text_equal(json_file_text(same), json_file_text(patch)))
            file = patch->item.name.data;
    }
    table_clear(&others);
    return file;
}

/* NULL if no file's text differs, or only a built-in's. */
static const char *find_file(const struct entry *old, const struct entry *entry, bool of_results)
{
    const struct source *source = find_own_change(entry, old, of_results);
    source = source ? source : find_own_change(old, entry, of_results);
    if (!source || !of_results)
        return source ? source->file : NULL;
    const char *patch = find_other_patch(patched_of(entry), patched_of(old));
    patch = patch ? patch : find_other_patch(patched_of(old), patched_of(entry));
    return patch ? patch : source->file;
}

static bool has_changed(const struct causes *causes, struct text address)
{
    return !text_equal(value_at(causes->before, address), value_at(causes->after, address));
}

/* A parent or container of any layer, whose value changed. For the caller to free, or NULL. */
static char *find_parent(const struct causes *causes, const struct entry *entry)
{
    for (uint32_t i = entry ? entry->layer_count : 0; i--;) {
        const struct definition *definition = entry->layers[i].definition;
        struct asset_id *id = definition_parent_id(definition);
        const struct entry *parent = id && has_changed(causes, id->item.name)
                                         ? find_entry(causes->after, id->item.name)
                                         : NULL;
        if (id && !parent && has_changed(causes, id->item.name))
            parent = find_entry(causes->before, id->item.name);
        shared_unref(id);
        if (parent)
            return entry_address(parent);
        if (definition->container && has_changed(causes, definition->container->id->item.name))
            return definition_address(definition->container);
    }
    return NULL;
}

static struct value_change blame_file(const struct causes *causes, const char *file)
{
    const char *command = table_get_pointer(causes->commands, text_of(file));
    return (struct value_change){ .kind = command ? CAUSE_COMMAND : CAUSE_FILE,
                                  .cause = xstrdup(command ? command : file) };
}

static struct value_change blame_other(const char *what)
{
    return (struct value_change){ .kind = CAUSE_OTHER, .cause = xstrdup(what) };
}

static struct value_change find_cause(const struct causes *causes, const struct entry *old,
                                      const struct entry *entry)
{
    if (causes->command)
        return (struct value_change){ .kind = CAUSE_COMMAND, .cause = xstrdup(causes->command) };
    if (!causes->before || old == entry)
        return blame_other("restart");
    const char *file = find_file(old, entry, false);
    if (file || (file = find_file(old, entry, true)))
        return blame_file(causes, file);
    char *parent = find_parent(causes, entry);
    if (parent)
        return (struct value_change){ .kind = CAUSE_PARENT, .cause = parent };
    if (causes->before->rules != causes->after->rules || causes->before->has_new_rules) {
        bool is_by_command = table_get_pointer(causes->commands, TEXT(""));
        return is_by_command || causes->settings_file
                   ? blame_file(causes, is_by_command ? "" : causes->settings_file)
                   : blame_other("settings");
    }
    if (!pack_orders_equal(causes->before->packs, causes->after->packs))
        return blame_other("packs");
    bool is_alike = old && entry && text_equal(old->value, entry->value);
    return blame_other(is_alike ? "restart" : "reference");
}

struct value_change explain_change(const struct causes *causes, struct text folded_address)
{
    const struct entry *old = find_entry(causes->before, folded_address);
    struct value_change change = find_cause(causes, old, find_entry(causes->after, folded_address));
    change.before = old ? old->value : NO_TEXT;
    return change;
}
