/* Keeps the registry's tag sets in step with a build. New tags get their ids in the drafts' order.
 */
#include "codecs/asset/tags.h"
#include "store/build/stages.h"
#include "store/set_batch.h"

struct tagging {
    struct set_batch *batch;
    struct registry *registry;
    const struct asset_id *id;
    struct tag_summary *summary;
};

static const struct item *intern_tag(struct registry *registry, const struct item *name)
{
    struct tag *tag = table_find_like(&registry->tags, name);
    if (!tag) {
        tag = item_new(sizeof *tag, name->name, NULL);
        tag->id = (uint32_t)registry->tags.count;
        table_adopt(&registry->tags, tag);
    }
    return &tag->item;
}

static void add_to_tag(void *context, struct text tag)
{
    const struct tagging *tagging = context;
    struct table *sets = &tagging->registry->stores[tagging->id->store].tagged;
    struct item name = item_probe(tag);
    tagging->summary->absent &= ~tag_summary_bit(name.hash);
    if (!set_batch_add_to_known(tagging->batch, sets, &name, &tagging->id->item))
        set_batch_add(tagging->batch, sets, intern_tag(tagging->registry, &name),
                      &tagging->id->item);
}

static void remove_from_tag(void *context, struct text tag)
{
    const struct tagging *tagging = context;
    struct item name = item_probe(tag);
    sets_remove(&tagging->registry->stores[tagging->id->store].tagged, &name, &tagging->id->item);
}

void tag_drafts(struct registry *next, const draft_list *drafts)
{
    struct set_batch batch = { 0 };
    list_each (draft, drafts) {
        drafts_prefetch_values(drafts, draft, 4 * CACHE_LINE_BYTES);
        struct text before = entry_tags(draft->old);
        struct text after = entry_tags(draft->entry);
        const struct asset_id *id = after.data ? entry_spelling(draft->entry)->id : draft->id;
        struct tag_summary *summary = &draft->entry->tags;
        *summary = tag_summary_of(draft->entry->value, after);
        if (draft->old && text_equal(before, after))
            summary->absent = draft->old->tags.absent;
        if (text_equal(before, after) &&
            (!after.data || strcmp(entry_spelling(draft->old)->key, id->key) == 0))
            continue;
        tags_each(before, remove_from_tag, &(struct tagging){ &batch, next, id });
        tags_each(after, add_to_tag, &(struct tagging){ &batch, next, id, summary });
    }
    set_batch_apply(&batch);
}
