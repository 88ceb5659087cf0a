#include "store/build/change_set.h"

#include "store/build/stages.h"
#include "store/documents.h"
#include "store/problems.h"

static bool is_served_anew(const struct entry *old, const struct entry *entry)
{
    if (!old || !old->served || !text_equal(old->value, entry->value))
        return true;
    const struct resolved *before = &old->served->resolved;
    const struct resolved *after = &entry->served->resolved;
    return strcmp(entry_spelling(old)->key, entry_spelling(entry)->key) != 0 ||
           !text_equal(layer_pack(entry_base(old)), layer_pack(entry_base(entry))) ||
           (before->is_stale && !after->is_stale);
}

static bool layers_look_alike(const struct layer *a, const struct layer *b)
{
    return a->state == b->state && a->resolved.is_stale == b->resolved.is_stale &&
           a->resolved.is_incomplete == b->resolved.is_incomplete &&
           text_equal(blob_text(a->resolved.value), blob_text(b->resolved.value)) &&
           a->resolved.is_typed == b->resolved.is_typed &&
           (!a->resolved.is_typed ||
            text_equal(resolved_served(&a->resolved), resolved_served(&b->resolved))) &&
           text_equal(text_of(a->definition->source->file), text_of(b->definition->source->file)) &&
           text_equal(text_of(a->definition->parent_key), text_of(b->definition->parent_key)) &&
           problem_lists_alike(layer_problems(a), layer_problems(b));
}

static void note_difference(struct change_set *changes, const struct draft *draft)
{
    const struct entry *old = draft->old;
    const struct entry *entry = draft->entry;
    struct change change = { old, entry, .is_loaded = entry->served && is_served_anew(old, entry),
                             .is_removed = !entry->served && old && old->served };
    if (!change.is_loaded && !change.is_removed && entries_agree(old, entry, layers_look_alike))
        return;
    shared_ref(old);
    shared_ref(entry);
    list_add(&changes->all, change);
    changes->is_visible = true;
    if (change.is_loaded)
        list_add(&changes->loaded, entry);
    if (change.is_removed)
        list_add(&changes->removed, old);
    if (entry_has_failed_layer(entry))
        list_add(&changes->failed, entry);
}

static void view_entry_problems(problem_view *view, const struct entry *entry)
{
    for (uint32_t i = 0; entry && i < entry->layer_count; i++)
        problems_view(view, layer_problems(&entry->layers[i]));
}

static void note_new_problems(struct change_set *changes, const struct registry *live,
                              const draft_list *drafts)
{
    problem_view before = { 0 };
    problem_view after = { 0 };
    problems_view(&before, &live->pack_problems);
    problems_view(&after, &changes->next->pack_problems);
    list_each (draft, drafts) {
        view_entry_problems(&before, draft->old);
        view_entry_problems(&after, draft->entry);
    }
    problems_add_news(&changes->new_problems, &before, &after);
    list_clear(&before);
    list_clear(&after);
}

/* With the problems that no layer holds, among them some of patches. */
static void replace_packs_and_patch(struct change_set *changes, const struct edits *edits)
{
    struct registry *next = changes->next;
    shared_unref(next->packs);
    next->packs = shared_ref(edits->packs);
    problems_count(next, &next->pack_problems, -1);
    shared_list_clear(&next->pack_problems);
    problem_list_append(&next->pack_problems, &edits->problems);
    next->scan_problem_count = edits->problems.count;
    patches_update(&changes->patches, changes->before, next, edits, &next->pack_problems);
    problems_count(next, &next->pack_problems, 1);
}

static void change_set_clear(void *object)
{
    struct change_set *changes = object;
    list_each (change, &changes->all) {
        shared_unref(change->before);
        shared_unref(change->after);
    }
    list_clear(&changes->all);
    patch_changes_clear(&changes->patches);
    list_clear(&changes->loaded);
    list_clear(&changes->removed);
    list_clear(&changes->failed);
    list_clear(&changes->new_indexes);
    list_clear(&changes->renamed_indexes);
    list_clear(&changes->new_problems);
    shared_unref(changes->before);
    shared_unref(changes->next);
}

struct change_set *change_set_build(const struct registry *live, const struct edits *edits)
{
    struct change_set *changes = shared_new(sizeof *changes, change_set_clear);
    changes->before = shared_ref(live);
    changes->next = registry_copy(live, live->rules);
    documents_install(changes->next, edits);
    replace_packs_and_patch(changes, edits);

    draft_list drafts = { 0 };
    draft_list by_file = { 0 };
    drafts_open(&drafts, &by_file, live, edits, &changes->patches, changes->next);
    resolve_drafts(changes->next, &by_file);
    list_clear(&by_file);
    install_drafts(changes, &drafts, edits->former_numbers);

    changes->is_visible = !live->generation || live->has_new_rules ||
                          !pack_orders_equal(live->packs, changes->next->packs) ||
                          !problem_lists_alike(&live->pack_problems, &changes->next->pack_problems);
    list_each (draft, &drafts) {
        drafts_prefetch_entry(&drafts, draft);
        note_difference(changes, draft);
    }
    note_new_problems(changes, live, &drafts);
    drafts_clear(&drafts);
    changes->next->generation += changes->is_visible;
    return changes;
}

struct pairing {
    const struct store *store; /* Of the next registry. */
    draft_list drafts;
};

static void pair_entries(void *context, const void *before, const void *after)
{
    struct pairing *pairing = context;
    const struct entry *old = before;
    struct entry *entry = shared_ref(after);
    if (!entry) {
        const struct numbered *numbered =
            table_find_like(&pairing->store->numbering.by_key, &old->item);
        entry = entry_new(old->id, 0);
        entry->index = numbered ? numbered->index : NO_INDEX;
    }
    list_add(&pairing->drafts, (struct draft){ .id = entry->id, .old = old, .entry = entry });
}

static void note_numbers(struct change_set *changes, const struct numbering *before,
                         const struct numbering *after)
{
    for (uint32_t index = 0; before->digest != after->digest && index < after->count; index++) {
        const struct numbered *old = numbering_at(before, index);
        const struct numbered *numbered = numbering_at(after, index);
        if (!old)
            list_add(&changes->new_indexes, numbered);
        else if (!text_equal(old->item.name, numbered->item.name))
            list_add(&changes->renamed_indexes, numbered);
    }
}

static void note_all_new_problems(struct change_set *changes)
{
    problem_view before = { 0 };
    problem_view after = { 0 };
    problems_list_all(&before, changes->before);
    problems_list_all(&after, changes->next);
    problems_add_news(&changes->new_problems, &before, &after);
    changes->is_visible =
        changes->is_visible || changes->new_problems.count || before.count != after.count;
    list_clear(&before);
    list_clear(&after);
}

struct change_set *change_set_between(const struct registry *live, struct registry *next)
{
    struct change_set *changes = shared_new(sizeof *changes, change_set_clear);
    changes->before = shared_ref(live);
    changes->next = shared_ref(next);
    changes->is_visible =
        !live->generation || live->has_new_rules || !pack_orders_equal(live->packs, next->packs);
    struct pairing pairing = { 0 };
    for (size_t i = 0; i < live->rules->by_number.count; i++) {
        pairing.store = &next->stores[i];
        if (live->generation)
            table_compare(&live->stores[i].entries, &pairing.store->entries, pair_entries,
                          &pairing);
        note_numbers(changes, &live->stores[i].numbering, &pairing.store->numbering);
    }
    if (!live->generation)
        table_compare(&live->with_problems, &next->with_problems, pair_entries, &pairing);
    draft_list sorted = { 0 };
    drafts_sort(&sorted, &pairing.drafts, next->rules);
    list_each (draft, &sorted)
        note_difference(changes, draft);
    note_all_new_problems(changes);
    list_clear(&sorted);
    drafts_clear(&pairing.drafts);
    return changes;
}
