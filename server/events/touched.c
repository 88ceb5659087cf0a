#include "server/events/touched.h"

#include "codecs/asset/tags.h"
#include "codecs/base/fold.h"

struct collector {
    struct table *touched;
    const struct store *store;
    struct buffer canonical;
};

static void touched_clear(void *object)
{
    free(((struct touched *)object)->spelling);
}

static void touch(struct collector *collector, char mark, struct text canonical,
                  struct text spelled)
{
    const struct store_type *type = collector->store->type;
    collector->canonical.length = 0;
    buffer_add(&collector->canonical, type->item.name);
    buffer_add_char(&collector->canonical, mark);
    buffer_add(&collector->canonical, canonical);
    if (table_find(collector->touched, buffer_text(&collector->canonical)))
        return;
    struct touched *touched =
        item_new(sizeof *touched, buffer_text(&collector->canonical), touched_clear);
    touched->spelling = xformat("%s%c%.*s", type->name, mark, (int)spelled.length, spelled.data);
    table_adopt(collector->touched, touched);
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

void touched_collect(struct table *touched, const struct change_set *changes)
{
    struct collector collector = { .touched = touched };
    list_each (change, &changes->all) {
        collector.store = &changes->next->stores[change->after->id->store];
        if (change->is_loaded || change->is_removed)
            touch_change(&collector, change);
    }
    buffer_clear(&collector.canonical);
}
