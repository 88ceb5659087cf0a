#include "server/events/touched.h"

#include "codecs/asset/tags.h"
#include "codecs/base/fold.h"

struct touched_name {
    struct item item; /* Canonical. */
    char *folded;
    char *spelling;
};

struct collector {
    struct table names;
    size_t bytes;
    const struct store *store;
    struct buffer canonical;
};

static void name_clear(void *object)
{
    free(((struct touched_name *)object)->folded);
    free(((struct touched_name *)object)->spelling);
}

static void touch(struct collector *collector, char mark, struct text canonical,
                  struct text spelled)
{
    const struct store_type *type = collector->store->type;
    collector->canonical.length = 0;
    buffer_add(&collector->canonical, type->item.name);
    buffer_add_char(&collector->canonical, mark);
    buffer_add(&collector->canonical, canonical);
    if (table_find(&collector->names, buffer_text(&collector->canonical)))
        return;
    struct touched_name *name = table_adopt(
        &collector->names, item_new(sizeof *name, buffer_text(&collector->canonical), name_clear));
    name->folded = fold_copy(name->item.name);
    char *address = xformat("%s%c%.*s", type->name, mark, (int)spelled.length, spelled.data);
    name->spelling = xformat("$%zu\r\n%s\r\n", strlen(address), address);
    free(address);
    collector->bytes += name->item.name.length + strlen(name->folded) + strlen(name->spelling);
}

static void touch_index(struct collector *collector, uint32_t index)
{
    struct buffer digits = { 0 };
    buffer_add_integer(&digits, index);
    touch(collector, '#', buffer_text(&digits), buffer_text(&digits));
    buffer_clear(&digits);
}

static void touch_tag(void *collector, struct text tag)
{
    touch(collector, '@', tag, tag);
}

static void touch_placeholders(struct collector *collector)
{
    const struct store *store = collector->store;
    for (uint32_t index = 0; index < store->numbering.count; index++)
        if (store_at_index(store, index).is_placeholder)
            touch_index(collector, index);
}

static void touch_change(struct collector *collector, const struct change *change)
{
    const struct entry *before = change_was_served(change) ? change->before : NULL;
    const char *key = entry_spelling(before ? before : change->after)->key;
    touch(collector, ':', asset_id_folded_key(change->after->id), text_of(key));
    if (change->after->index != NO_INDEX)
        touch_index(collector, change->after->index);

    struct text old_tags = entry_tags(before);
    struct text new_tags = entry_tags(change->after);
    if (!text_equal(old_tags, new_tags) ||
        (change->is_loaded && strcmp(key, entry_spelling(change->after)->key) != 0)) {
        tags_each(old_tags, touch_tag, collector);
        tags_each(new_tags, touch_tag, collector);
    }
    const char *placeholder = collector->store->type->placeholder_key;
    if (placeholder && fold_equal(text_of(placeholder), text_of(key)))
        touch_placeholders(collector);
}

static void touched_clear(void *object)
{
    struct touched *touched = object;
    free(touched->canonical);
    buffer_clear(&touched->bytes);
}

static int compare_folded(const void *a, const void *b)
{
    const struct touched_name *first = *(const struct touched_name *const *)a;
    const struct touched_name *second = *(const struct touched_name *const *)b;
    int order = strcmp(first->folded, second->folded);
    return order ? order : item_compare(a, b);
}

static int compare_texts(const void *a, const void *b)
{
    return text_compare(*(const struct text *)a, *(const struct text *)b);
}

/* The room for it has been reserved, so nothing moves. */
static struct text keep(struct touched *touched, struct text text)
{
    buffer_add(&touched->bytes, text);
    return text_from(buffer_text(&touched->bytes), touched->bytes.length - text.length);
}

static struct touched *lay_out(const struct collector *collector)
{
    LIST(const struct touched_name *) names = { 0 };
    table_each (const struct touched_name, name, &collector->names)
        list_add(&names, name);
    list_sort(&names, compare_folded);
    struct touched *touched = shared_new(sizeof *touched, touched_clear);
    touched->count = names.count;
    touched->canonical = xcalloc(3 * names.count + 1, sizeof *touched->canonical);
    touched->folded = touched->canonical + names.count;
    touched->spellings = touched->folded + names.count;
    buffer_reserve(&touched->bytes, collector->bytes);
    for (size_t i = 0; i < names.count; i++)
        touched->spellings[i] = keep(touched, text_of(names.items[i]->spelling));
    for (size_t i = 0; i < names.count; i++) {
        touched->canonical[i] = keep(touched, names.items[i]->item.name);
        touched->folded[i] = keep(touched, text_of(names.items[i]->folded));
    }
    qsort(touched->canonical, touched->count, sizeof *touched->canonical, compare_texts);
    list_clear(&names);
    return touched;
}

struct touched *touched_new(const struct change_set *changes)
{
    struct collector collector = { 0 };
    list_each (change, &changes->all) {
        collector.store = &changes->next->stores[change->after->id->store];
        if (change->is_loaded || change->is_removed)
            touch_change(&collector, change);
    }
    struct touched *touched = lay_out(&collector);
    table_clear(&collector.names);
    buffer_clear(&collector.canonical);
    return touched;
}

bool touched_has(const struct touched *touched, struct text canonical)
{
    return bsearch(&canonical, touched->canonical, touched->count, sizeof canonical,
                   compare_texts) != NULL;
}

/* How many sort before the prefix, with or without those that start with it. */
static size_t count_before(const struct touched *touched, struct text prefix, bool includes)
{
    size_t low = 0;
    for (size_t high = touched->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        struct text name = touched->folded[middle];
        if (text_starts_with(name, prefix) ? includes : text_compare(name, prefix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct touched_range touched_under(const struct touched *touched, struct text prefix)
{
    return (struct touched_range){ .first = count_before(touched, prefix, false),
                                   .end = count_before(touched, prefix, true) };
}
