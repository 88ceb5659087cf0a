/* What a registry defines, as the file that codecs/game/outline.h reads. */
#include "codecs/game/outline.h"
#include "codecs/json/write.h"
#include "store/questions/questions.h"

static void put_sorted(struct buffer *json, const char *name, string_list *names)
{
    string_list_sort(names);
    json_put_strings(json, name, names);
    string_list_clear(names);
}

static bool is_defined_by_a_pack(const struct entry *entry)
{
    for (uint32_t i = 0; i < entry->layer_count; i++)
        if (entry->layers[i].defines && entry->layers[i].definition->source->file)
            return true;
    return false;
}

static void list_declared(string_list *names, const struct registry *registry,
                          enum name_space space)
{
    table_each (const struct document, document, &registry->documents)
        list_each (declaration, &document->declarations)
            if ((*declaration)->space == space &&
                (space != NAME_PATH || document->kind == DOCUMENT_PREFAB))
                list_add(names, xstrdup((*declaration)->spelling));
}

static int compare_store_names(const void *a, const void *b)
{
    return strcmp((*(const struct store_type *const *)a)->name,
                  (*(const struct store_type *const *)b)->name);
}

static void put_keys(struct buffer *json, const struct registry *registry)
{
    store_type_list stores = { 0 };
    string_list keys = { 0 };
    list_each (type, &registry->rules->load_order)
        list_add(&stores, *type);
    list_sort(&stores, compare_store_names);
    json_open(json, "keys", '{');
    list_each (type, &stores) {
        table_each (const struct entry, entry, &registry->stores[(*type)->number].entries)
            if (is_defined_by_a_pack(entry))
                list_add(&keys, xstrdup(entry_spelling(entry)->key));
        if (keys.count)
            put_sorted(json, (*type)->name, &keys);
    }
    list_declared(&keys, registry, NAME_ROLE);
    if (keys.count)
        put_sorted(json, ROLE_STORE, &keys);
    buffer_add_char(json, '}');
    list_clear(&stores);
}

/* The registry also has each path that another stands for, and reading an outline adds those. */
static bool is_only_an_alias(const struct registry *registry, const struct common_file *file)
{
    struct text path = file->item.name;
    size_t aliases = 0;
    list_each (alias, &registry->rules->file_aliases) {
        if (!text_ends_with(path, text_of(alias->stands_for)))
            continue;
        char *real = xformat("%.*s%s", (int)(path.length - strlen(alias->stands_for)), path.data,
                             alias->ending);
        const struct common_file *other = table_find(&registry->files, text_of(real));
        aliases += other && other != file ? other->providers : 0;
        free(real);
    }
    return aliases >= file->providers;
}

void write_outline(struct buffer *json, const struct registry *registry)
{
    string_list names = { 0 };
    buffer_add_char(json, '{');
    json_put_string(json, "format", OUTLINE_FORMAT);
    json_put_integer(json, "version", OUTLINE_VERSION);
    list_each (pack, &registry->packs->packs)
        list_add(&names, text_copy((*pack)->item.name));
    put_sorted(json, "packs", &names);
    put_keys(json, registry);
    table_each (const struct common_file, file, &registry->files)
        if (!is_only_an_alias(registry, file))
            list_add(&names, xformat(COMMON_FOLDER "%s", file->item.name.data));
    list_declared(&names, registry, NAME_PATH);
    put_sorted(json, "files", &names);
    list_declared(&names, registry, NAME_TRANSLATION);
    put_sorted(json, "translations", &names);
    buffer_add_char(json, '}');
}
