/* What a new text for one file would come to. */
#include "codecs/json/write.h"
#include "store/patches/patchwork.h"
#include "store/problems.h"
#include "store/questions/leaves.h"
#include "store/questions/questions.h"
#include "store/questions/report.h"

enum {
    PROBLEMS_LISTED = 100
};

static void add_once(problem_view *view, const struct problem *problem)
{
    list_each (known, view)
        if (*known == problem)
            return;
    if (problem && view->count < PROBLEMS_LISTED)
        list_add(view, problem);
}

/* Returns whether any of its assets fails. */
static bool add_problems_of(problem_view *view, const struct registry *registry,
                            const struct source *source)
{
    const struct source *target = source->extras->patched ? source->extras->patched->target : NULL;
    add_once(view, target ? source_failure(target) : NULL);
    bool fails = target && source_failure(target);
    for (uint32_t i = 0; i < source->definition_count; i++) {
        const struct entry *entry = registry_find(registry, source->definitions[i].id);
        const struct layer *layer = entry ? entry_pack_layer(entry, blob_text(source->pack)) : NULL;
        if (!layer || layer->definition->source != source)
            continue;
        add_once(view, layer->state == LAYER_FAILED ? layer->cause : NULL);
        list_each (problem, layer_problems(layer))
            add_once(view, *problem);
        fails = fails || layer->state == LAYER_FAILED;
    }
    return fails;
}

void write_trial(struct buffer *json, const struct change_set *changes, struct text pack,
                 struct text address)
{
    const struct entry *entry = NULL;
    struct error unused = { 0 };
    problem_view problems = { 0 };
    struct report report = { 0 };
    find_asked(changes->next, address, &entry, &unused);
    const struct layer *layer = entry ? entry_pack_layer(entry, pack) : NULL;
    bool fails = !layer || add_problems_of(&problems, changes->next, layer->definition->source);
    list_each (problem, &changes->new_problems)
        add_once(&problems, *problem);
    report_some(&report, changes->next, problems.items, problems.count);

    buffer_add_char(json, '{');
    json_put_string(json, "file", layer ? layer->definition->source->file : NULL);
    json_put_bool(json, "failed", fails);
    json_put_json(json, "value",
                  !layer || layer->state != LAYER_GOOD ? NO_TEXT
                  : layer == entry_base(entry)         ? entry->value
                                                       : resolved_served(&layer->resolved));
    json_put_bool(json, "covered", layer && entry_base(entry) && entry_base(entry) > layer);
    json_put_integer(json, "changed", (int64_t)changes->loaded.count);
    report_write_json(json, "problems", &report);
    buffer_add_char(json, '}');
    report_clear(&report);
    list_clear(&problems);
    error_clear(&unused);
}

/* The file's own, also those that it had before, and all that are new elsewhere. */
static void put_edit_problems(struct buffer *json, const struct change_set *changes,
                              const struct source *source, const struct problem *failure)
{
    problem_view all = { 0 };
    problem_view found = { 0 };
    problem_view listed = { 0 };
    struct report report = { 0 };
    if (source)
        problems_list_all(&all, changes->next);
    list_each (problem, &all)
        if (text_equal(text_of((*problem)->file), text_of(source->file)))
            list_add(&found, *problem);
    list_each (problem, &changes->new_problems)
        if (!source || !text_equal(text_of((*problem)->file), text_of(source->file)))
            list_add(&found, *problem);
    list_sort(&found, problem_compare_weight);
    add_once(&listed, failure ? problem_as_reported(changes->next, failure) : NULL);
    list_each (problem, &found)
        if (!listed.count || problem_compare(listed.items[0], *problem))
            add_once(&listed, *problem);
    report_some(&report, changes->next, listed.items, listed.count);
    report_write_json(json, "problems", &report);
    json_put_bool(json, "truncated", found.count > PROBLEMS_LISTED);
    report_clear(&report);
    list_clear(&listed);
    list_clear(&found);
    list_clear(&all);
}

static bool patch_is_applied(const struct registry *registry, const struct entry *entry,
                             const struct source *patch)
{
    const struct layer *layer = entry ? entry_layer_for(entry, patch) : NULL;
    return patch->patches_text ? patchwork_has_applied(registry, patch)
                               : layer && layer->state == LAYER_GOOD;
}

/* The higher pack whose layer is served in place of the file's, or NULL. */
static const char *find_cover(const struct registry *registry, const struct entry *entry,
                              const struct source *source)
{
    const struct layer *served = entry ? entry_base(entry) : NULL;
    const struct blob *top = served ? served->definition->source->pack : source->pack;
    return pack_rank(registry->packs, top) > pack_rank(registry->packs, source->pack) ? top->data
                                                                                      : NULL;
}

void put_edit_outcome(struct buffer *json, const struct change_set *changes,
                      const struct asset_id *id, const struct source *source,
                      const struct problem *failure)
{
    const struct registry *registry = changes->next;
    const struct entry *entry = registry_find(registry, id);
    const struct entry *before = registry_find(changes->before, id);
    size_t changed = 0;
    list_each (change, &changes->all)
        changed += change_alters_value(change);
    json_put_bool(json, "failed", failure != NULL);
    json_put_json(json, "own", source ? definition_body(source->definitions) : NO_TEXT);
    json_put_json(json, "before", before ? before->value : NO_TEXT);
    json_put_json(json, "value", entry && !failure ? entry->value : NO_TEXT);
    json_put_string(json, "covered_by",
                    source && source->kind == SOURCE_ASSET ? find_cover(registry, entry, source)
                                                           : NULL);
    json_put_bool(json, "skipped",
                  source && !failure && source->kind != SOURCE_ASSET &&
                      !patch_is_applied(registry, entry, source));
    json_put_integer(json, "changed", (int64_t)changed);
    json_open(json, "removed", '[');
    entries_put_addresses(json, &changes->removed);
    buffer_add_char(json, ']');
    put_edit_problems(json, changes, source, failure);
}
