#include "store/questions/find.h"

#include "codecs/json/write.h"
#include "codecs/jsonpath/jsonpath.h"

/* Each value adds to the budget as it is reached. So no store is too large to search, and a filter
 * that costs far more than reading the values is stopped early. */
enum {
    FIRST_STEPS = 1 << 26,
    STEPS_FOR_A_BYTE = 64,
};

typedef LIST(const struct jsonpath *) path_list;

static void add_steps(int64_t *steps, const struct entry *entry)
{
    *steps += STEPS_FOR_A_BYTE * (int64_t)(entry->value.length + 16);
}

static bool fail_at(const struct entry *entry, struct error *error)
{
    return error_set(error, "limit: at the key \"%s\", %s", entry_spelling(entry)->key,
                     error->message);
}

static bool is_wanted(const atomic_bool *is_abandoned, struct error *error)
{
    return !is_abandoned || !atomic_load(is_abandoned) ||
           error_set(error, "the search was abandoned");
}

static struct jsonpath *compile_filter(struct text text, struct error *error)
{
    struct jsonpath *filter = jsonpath_compile_filter(text, error);
    if (!filter)
        error_set(error, "in the filter, %s", error->message);
    return filter;
}

bool find_assets(const struct store *store, struct text filter, const atomic_bool *is_abandoned,
                 entry_list *out, struct error *error)
{
    struct jsonpath *compiled = compile_filter(filter, error);
    int64_t steps = FIRST_STEPS;
    bool ok = compiled != NULL;
    struct table_cursor walk = table_seek(&store->entries, 0);
    for (const struct entry *entry; ok && (entry = table_next(&walk));) {
        bool passes = false;
        if (!entry->served)
            continue;
        add_steps(&steps, entry);
        ok = is_wanted(is_abandoned, error) &&
             (jsonpath_test(compiled, entry->value, &steps, &passes, error) ||
              fail_at(entry, error));
        if (passes)
            list_add(out, entry);
    }
    shared_unref(compiled);
    if (ok)
        list_sort(out, item_compare);
    else
        list_clear(out);
    return ok;
}

static struct jsonpath *compile_field(struct text field, struct error *error)
{
    struct buffer path = { 0 };
    bool has_root = text_starts_with(field, TEXT("$")) || text_starts_with(field, TEXT("@"));
    bool has_step = text_starts_with(field, TEXT(".")) || text_starts_with(field, TEXT("["));
    buffer_add_string(&path, has_root || has_step ? "$" : "$.");
    buffer_add(&path, text_from(field, has_root));
    struct jsonpath *compiled = jsonpath_compile(buffer_text(&path), JSONPATH_RFC, error);
    if (!compiled)
        error_set(error, "in the field %.*s, %s", TEXT_SHOWN(buffer_text(&path)), error->message);
    buffer_clear(&path);
    return compiled;
}

static bool compile_fields(const struct text *fields, size_t count, path_list *out,
                           struct error *error)
{
    if (count > FIND_MAX_FIELDS)
        return error_set(error, "limit: more than %d fields", FIND_MAX_FIELDS);
    for (size_t i = 0; i < count; i++) {
        for (size_t other = 0; other < i; other++)
            if (text_equal(fields[other], fields[i]))
                return error_set(error, "the field %.*s is named twice", TEXT_SHOWN(fields[i]));
        const struct jsonpath *path = compile_field(fields[i], error);
        if (!path)
            return false;
        list_add(out, path);
    }
    return true;
}

bool find_check(struct text filter, const struct text *fields, size_t count, struct error *error)
{
    path_list paths = { 0 };
    struct jsonpath *compiled = compile_filter(filter, error);
    bool ok = compiled && compile_fields(fields, count, &paths, error);
    shared_unref(compiled);
    shared_list_clear(&paths);
    return ok;
}

struct table_writer {
    struct buffer *json;
    size_t max_bytes;
    const atomic_bool *is_abandoned;
    const struct text *fields;
    path_list paths;
    text_list nodes;
    int64_t steps;
};

/* Several matches make an array. With none, the member is left out, which tells it from null. */
static void put_cell(struct table_writer *writer, struct text field)
{
    struct buffer *json = writer->json;
    if (!writer->nodes.count)
        return;
    json_put(json, NULL);
    json_write_string(json, field);
    buffer_add_string(json, writer->nodes.count > 1 ? ":[" : ":");
    for (size_t i = 0; i < writer->nodes.count && json->length <= writer->max_bytes; i++) {
        buffer_add_string(json, i ? "," : "");
        buffer_add(json, writer->nodes.items[i]);
    }
    buffer_add_string(json, writer->nodes.count > 1 ? "]" : "");
}

static bool put_row(struct table_writer *writer, const struct entry *entry, struct error *error)
{
    json_open(writer->json, NULL, '{');
    json_put_string(writer->json, "key", entry_spelling(entry)->key);
    json_put_bool(writer->json, "stale", entry->served->resolved.is_stale);
    json_open(writer->json, "values", '{');
    for (size_t i = 0; i < writer->paths.count; i++) {
        if (!is_wanted(writer->is_abandoned, error))
            return false;
        add_steps(&writer->steps, entry);
        if (!jsonpath_select(writer->paths.items[i], entry->value, &writer->steps, &writer->nodes,
                             error)) {
            error_set(error, "in the field %.*s, %s", TEXT_SHOWN(writer->fields[i]),
                      error->message);
            return fail_at(entry, error);
        }
        put_cell(writer, writer->fields[i]);
    }
    buffer_add_string(writer->json, "}}");
    return writer->json->length <= writer->max_bytes ||
           error_set(error, "limit: the table is larger than limits.client_queue_bytes; narrow "
                            "the filter, or choose fewer fields");
}

static size_t count_unserved(const struct store *store)
{
    size_t count = 0;
    table_each (const struct entry, entry, &store->entries)
        count += !entry->served && entry_has_failed_layer(entry);
    return count;
}

static bool put_table(struct table_writer *writer, const struct store *store,
                      const entry_list *entries, struct error *error)
{
    struct buffer *json = writer->json;
    buffer_add_char(json, '{');
    json_put_string(json, "store", store->type->name);
    json_put_integer(json, "searched", (int64_t)store->served_count);
    json_put_integer(json, "failed", (int64_t)count_unserved(store));
    json_open(json, "fields", '[');
    for (size_t i = 0; i < writer->paths.count; i++) {
        json_put(json, NULL);
        json_write_string(json, writer->fields[i]);
    }
    buffer_add_char(json, ']');
    json_open(json, "rows", '[');
    list_each (entry, entries)
        if (!put_row(writer, *entry, error))
            return false;
    buffer_add_string(json, "]}");
    return true;
}

bool find_write_table(struct buffer *json, const struct registry *registry,
                      const struct text *arguments, size_t count, size_t max_bytes,
                      const atomic_bool *is_abandoned, struct error *error)
{
    const struct store_type *type = ruleset_find(registry->rules, arguments[0]);
    if (!type) {
        char *message = ruleset_explain_unknown(registry->rules, arguments[0]);
        error_set(error, "unknown store: %s", message);
        free(message);
        return false;
    }
    const struct store *store = &registry->stores[type->number];
    struct table_writer writer = { .json = json,
                                   .max_bytes = max_bytes,
                                   .is_abandoned = is_abandoned,
                                   .fields = arguments + 2,
                                   .steps = FIRST_STEPS };
    entry_list entries = { 0 };
    bool ok = compile_fields(writer.fields, count - 2, &writer.paths, error) &&
              find_assets(store, arguments[1], is_abandoned, &entries, error) &&
              put_table(&writer, store, &entries, error);
    shared_list_clear(&writer.paths);
    list_clear(&writer.nodes);
    list_clear(&entries);
    return ok;
}
