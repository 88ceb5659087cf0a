#include "store/snapshot.h"

static struct store_content *add_store(struct snapshot_content *content, const struct store *store,
                                       const struct numbering *numbering)
{
    const struct store_type *type = store->type;
    list_add(&content->stores,
             (struct store_content){
                 .store = { .folded_name = type->item.name,
                            .name = text_of(type->name),
                            .placeholder = type->indexed ? store_placeholder(store) : NO_TEXT,
                            .index_count = numbering->count } });
    return &content->stores.items[content->stores.count - 1];
}

static const struct entry *served_or_null(const struct entry *entry)
{
    return entry && entry->served ? entry : NULL;
}

/* Either may be NULL. */
static struct snapshot_record record_of(struct text name, const struct entry *served,
                                        const struct numbered *numbered)
{
    return (struct snapshot_record){ .name = name,
                                     .key = text_of(served     ? entry_spelling(served)->key
                                                    : numbered ? numbered->key
                                                               : ""),
                                     .value = served ? served->value : NO_TEXT,
                                     .index = numbered ? numbered->index : SNAPSHOT_NONE };
}

static struct snapshot_record find_record(const struct store *store, const struct item *name)
{
    return record_of(name->name, served_or_null(table_find_like(&store->entries, name)),
                     table_find_like(&store->numbering.by_key, name));
}

static void describe_store(struct store_content *out, const struct store *store,
                           const struct numbering *numbering)
{
    table_each (const struct entry, entry, &store->entries)
        if (entry->served)
            list_add(&out->records, record_of(entry->item.name, entry,
                                              table_find_like(&numbering->by_key, &entry->item)));
    table_each (const struct numbered, numbered, &numbering->by_key)
        if (!served_or_null(table_find_like(&store->entries, &numbered->item)))
            list_add(&out->records, record_of(numbered->item.name, NULL, numbered));
    for (uint32_t index = 0; index < numbering->count; index++)
        list_add(&out->numbers,
                 (struct snapshot_number){ index, numbering_at(numbering, index)->item.name });
}

void registry_describe(const struct registry *registry, const struct registry *numbers,
                       struct snapshot_content *out)
{
    list_each (type, &registry->rules->load_order) {
        const struct store *store = &registry->stores[(*type)->number];
        const struct numbering *numbering = &numbers->stores[(*type)->number].numbering;
        describe_store(add_store(out, store, numbering), store, numbering);
    }
}

struct comparison {
    const struct store *before;
    const struct store *after;
    struct store_content *out;
    size_t bytes;
    size_t max_bytes;
};

static bool records_equal(const struct snapshot_record *a, const struct snapshot_record *b)
{
    return a->index == b->index && text_equal(a->key, b->key) && text_equal(a->value, b->value);
}

static void compare_key(void *context, const void *before, const void *after)
{
    struct comparison *comparison = context;
    const struct item *name = after ? after : before;
    if (comparison->bytes > comparison->max_bytes)
        return;
    struct snapshot_record old = find_record(comparison->before, name);
    struct snapshot_record record = find_record(comparison->after, name);
    if (records_equal(&old, &record))
        return;
    comparison->bytes += RECORD_HEAD_BYTES + 2 * record.name.length + record.value.length;
    list_add(&comparison->out->records, record);
    if (record.index != SNAPSHOT_NONE)
        list_add(&comparison->out->numbers, (struct snapshot_number){ record.index, record.name });
}

/* Unless the comparison of entries has come upon that key too. */
static void compare_number(void *context, const void *before, const void *after)
{
    const struct comparison *comparison = context;
    const struct item *name = after ? after : before;
    if (table_find_like(&comparison->before->entries, name) ==
        table_find_like(&comparison->after->entries, name))
        compare_key(context, before, after);
}

bool registry_describe_since(const struct registry *before, const struct registry *after,
                             size_t max_bytes, struct snapshot_content *out)
{
    struct comparison comparison = { .max_bytes = max_bytes };
    if (before->rules != after->rules)
        return false;
    list_each (type, &after->rules->load_order) {
        const struct store *old = comparison.before = &before->stores[(*type)->number];
        const struct store *store = comparison.after = &after->stores[(*type)->number];
        /* A key with two numbers leads to only one of them. */
        if (store->numbering.by_key.count != store->numbering.count ||
            store->numbering.count < old->numbering.count)
            return false;
        comparison.out = add_store(out, store, &store->numbering);
        table_compare(&old->entries, &store->entries, compare_key, &comparison);
        table_compare(&old->numbering.by_key, &store->numbering.by_key, compare_number,
                      &comparison);
    }
    return comparison.bytes <= max_bytes;
}
