/* Plans what one commit has changed, for a mirror that has the generation before it. */
#include "codecs/asset/tags.h"
#include "server/mirror/plan.h"

struct updater {
    struct plan *plan;
    const struct store *before;
    const struct store *after;
    struct table done; /* Names that are settled once for all of the commit. */
};

static bool is_first(struct updater *updater, struct text name)
{
    bool was_done = table_find(&updater->done, name) != NULL;
    if (!was_done)
        table_add_name(&updater->done, name);
    return !was_done;
}

static void update_string(struct plan *plan, struct text name, struct text before,
                          struct text after)
{
    if (text_equal(before, after))
        return;
    if (!after.data) {
        plan_delete(plan, name);
        return;
    }
    plan_add(plan, "SET", name, after, NO_TEXT);
    if (!before.data)
        plan_list(plan, name);
}

static void update_index(struct updater *updater, uint32_t index)
{
    struct plan *plan = updater->plan;
    struct digits digits = digits_of(index);
    struct text number = text_of(digits.text);
    if (index == NO_INDEX || !is_first(updater, plan_name(plan, updater->after, '#', number)))
        return;
    struct indexed before = store_at_index(updater->before, index);
    struct indexed after = store_at_index(updater->after, index);
    update_string(plan, plan_name(plan, updater->after, '#', number), before.value, after.value);
    if (!text_equal(text_of(before.key), text_of(after.key))) {
        struct text table = plan_name(plan, updater->after, '#', TABLE_SUFFIX);
        plan_add(plan, "HSET", table, number, text_of(after.key));
        if (!updater->before->numbering.count)
            plan_list(plan, table);
    }
    if (before.is_placeholder != after.is_placeholder) {
        struct text placeholders = plan_name(plan, updater->after, '#', PLACEHOLDERS_SUFFIX);
        plan_add(plan, after.is_placeholder ? "SADD" : "SREM", placeholders, number, NO_TEXT);
        if (is_first(updater, placeholders))
            plan_list(plan, placeholders);
    }
}

/* How the set has the entry's key, or none. */
static struct text member_in(const struct store *store, struct text tag, const struct entry *entry)
{
    return entry && entry->served && sorted_set_has(store_tagged(store, tag), entry->item.name)
               ? text_of(entry_spelling(entry)->key)
               : NO_TEXT;
}

static void update_tag(struct updater *updater, struct text tag, const struct change *change)
{
    struct text before = member_in(updater->before, tag, change->before);
    struct text after = member_in(updater->after, tag, change->after);
    struct text name = plan_name(updater->plan, updater->after, '@', tag);
    if (text_equal(before, after))
        return;
    if (!store_tagged(updater->after, tag)->count) {
        if (is_first(updater, name))
            plan_delete(updater->plan, name);
        return;
    }
    if (before.data)
        plan_add(updater->plan, "SREM", name, before, NO_TEXT);
    if (after.data)
        plan_add(updater->plan, "SADD", name, after, NO_TEXT);
    if (!store_tagged(updater->before, tag)->count && is_first(updater, name))
        plan_list(updater->plan, name);
}

static void note_tag(void *tags, struct text tag)
{
    table_add_name(tags, tag);
}

static void update_entry(struct updater *updater, const struct change *change)
{
    struct table tags = { 0 };
    update_string(updater->plan, change->after->item.name,
                  change->before ? change->before->value : NO_TEXT, change->after->value);
    update_index(updater, change->before ? change->before->index : NO_INDEX);
    update_index(updater, change->after->index);
    tags_each(entry_tags(change->before), note_tag, &tags);
    tags_each(entry_tags(change->after), note_tag, &tags);
    table_each (const struct item, tag, &tags)
        update_tag(updater, tag->name, change);
    table_clear(&tags);
}

static void enter_store(struct updater *updater, const struct change_set *changes, uint32_t store)
{
    updater->before = &changes->before->stores[store];
    updater->after = &changes->next->stores[store];
}

static void update_placeholders(struct updater *updater)
{
    if (!updater->after->type->indexed ||
        text_equal(store_placeholder(updater->before), store_placeholder(updater->after)))
        return;
    for (uint32_t index = 0; index < updater->after->numbering.count; index++)
        if (store_at_index(updater->after, index).is_placeholder)
            update_index(updater, index);
}

void update_plan(struct plan *plan, const struct change_set *changes)
{
    struct updater updater = { plan };
    list_each (change, &changes->all) {
        enter_store(&updater, changes, change->after->id->store);
        if (change->is_loaded || change->is_removed)
            update_entry(&updater, change);
    }
    list_each (numbered, &changes->new_indexes) {
        enter_store(&updater, changes, (*numbered)->store);
        update_index(&updater, (*numbered)->index);
    }
    list_each (type, &changes->next->rules->load_order) {
        enter_store(&updater, changes, (*type)->number);
        update_placeholders(&updater);
    }
    table_clear(&updater.done);
}
