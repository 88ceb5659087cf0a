#include "store/patches/stage.h"

#include "store/documents.h"
#include "store/patches/job.h"
#include "store/sets.h"

struct stage {
    struct patch_changes *changes;
    struct registry *next;
    struct patchwork *work;
    struct patch_view view;
    struct table due; /* The ids of targets. */
    bool variables_may_differ;
    struct table new_patterns;
};

static void plan_users(struct stage *stage, const struct item *need)
{
    sorted_set_each (const struct asset_id, id, sets_members(&stage->work->needed_by, need))
        table_put(&stage->due, id);
}

/* Takes over the need. */
static void plan_users_of_new(struct stage *stage, struct item *need)
{
    plan_users(stage, need);
    shared_unref(need);
}

static void plan_file(struct stage *stage, const struct patch_file *file)
{
    list_each (aim, &file->aims) {
        table_put(&stage->due, *aim);
        if (file->kind == PATCH_KIND_PUT)
            plan_users(stage, &(*aim)->item);
    }
    if (file->kind == PATCH_KIND_BATCH)
        plan_users_of_new(stage, need_of_batches_new(file->pack, patch_file_folder(file)));
    if (file->hytalor)
        plan_users_of_new(stage, need_new(NEED_PATTERN, file->item.name));
    stage->variables_may_differ |= file->kind == PATCH_KIND_VARS;
}

static void remove_file(struct stage *stage, const struct patch_file *file)
{
    plan_file(stage, file);
    table_remove(&stage->new_patterns, &file->item);
    patch_files_remove(stage->work, file);
}

/* Takes over the file, which may be NULL. */
static void add_file(struct stage *stage, struct patch_file *file)
{
    if (!file)
        return;
    const struct patch_file *old = table_find_like(&stage->work->files, &file->item);
    if (old)
        remove_file(stage, old);
    plan_file(stage, file);
    patch_files_add(stage->work, file);
    if (table_find_like(&stage->work->pattern_files, &file->item))
        table_put(&stage->new_patterns, file);
    shared_unref(file);
}

static void retire_file(struct stage *stage, struct text name, const void *subject)
{
    const struct patch_file *old = table_find(&stage->work->files, name);
    if (old && (old->source == subject || old->document == subject))
        remove_file(stage, old);
}

/* Additions first, so that a file which has broken finds its last good text. */
static void update_files(struct stage *stage, const struct edits *edits)
{
    const struct ruleset *rules = stage->next->rules;
    list_each (source, &edits->added)
        if ((*source)->kind != SOURCE_ASSET && !patch_view_is_retired(&stage->view, *source))
            add_file(stage, patch_file_of_source(stage->work, rules, *source));
    list_each (document, &edits->documents_added)
        add_file(stage, patch_file_of_document(stage->work, rules, *document));
    list_each (source, &edits->retired)
        if ((*source)->kind != SOURCE_ASSET)
            retire_file(stage, text_of((*source)->file), *source);
    list_each (document, &edits->documents_retired)
        retire_file(stage, (*document)->item.name, *document);
}

static void plan_differing(struct stage *stage, const struct table *some,
                           const struct table *others)
{
    table_each (const struct variable, variable, some) {
        const struct variable *other = table_find_like(others, &variable->item);
        if (!other || other->value != variable->value ||
            other->stale_cause != variable->stale_cause)
            plan_users_of_new(stage, need_new(NEED_VARIABLE, variable->item.name));
    }
}

static void update_variables(struct stage *stage)
{
    struct table before = table_share(&stage->work->variables);
    patch_variables_update(stage->work, stage->next->packs);
    plan_differing(stage, &before, &stage->work->variables);
    plan_differing(stage, &stage->work->variables, &before);
    table_clear(&before);
}

static bool any_matches(const struct table *patterns, const char *path)
{
    if (path && patterns->count)
        table_each (const struct patch_file, file, patterns)
            if (hytalor_targets(file->hytalor, text_of(path)))
                return true;
    return false;
}

static void plan_source_if_matched(struct stage *stage, const struct table *patterns,
                                   const struct source *source)
{
    if (source->kind == SOURCE_ASSET && any_matches(patterns, source_path(source)))
        table_put(&stage->due, source->definitions->id);
}

static void plan_document_if_matched(struct stage *stage, const struct table *patterns,
                                     const struct document *document)
{
    if (!document_is_patch(document) && any_matches(patterns, document->path))
        table_adopt(&stage->due, patch_target_id_new(stage->next->rules, text_of(document->path)));
}

/* Only a new pattern has to be tried on the files that did not change. */
static void plan_new_patterns(struct stage *stage)
{
    const struct registry *live = stage->view.live;
    if (!stage->new_patterns.count)
        return;
    list_each (type, &live->rules->by_number)
        table_each (const struct entry, entry, &live->stores[(*type)->number].entries)
            for (uint32_t i = 0; i < entry->layer_count; i++)
                if (!entry->layers[i].definition->container)
                    plan_source_if_matched(stage, &stage->new_patterns,
                                           entry->layers[i].definition->source);
    table_each (const struct document, document, &live->documents)
        plan_document_if_matched(stage, &stage->new_patterns, document);
}

static void plan_changed_targets(struct stage *stage, const struct edits *edits)
{
    const struct table *patterns = &stage->work->pattern_files;
    list_each (source, &stage->view.added) {
        plan_users(stage, &(*source)->definitions->id->item);
        plan_source_if_matched(stage, patterns, *source);
    }
    list_each (source, &edits->retired)
        if ((*source)->kind == SOURCE_ASSET)
            plan_users(stage, &(*source)->definitions->id->item);
    /* A document's first declaration is of its path. */
    list_each (document, &edits->documents_added) {
        plan_users(stage, (*document)->declarations.items[0]->name);
        plan_document_if_matched(stage, patterns, *document);
    }
    list_each (document, &edits->documents_retired)
        plan_users(stage, (*document)->declarations.items[0]->name);
}

static void uninstall(struct stage *stage, const struct patch_target *old)
{
    struct patchwork *work = stage->work;
    if (old->source)
        list_add(&stage->changes->retired, shared_ref(old->source));
    if (old->document)
        list_add(&stage->changes->documents, shared_ref(old->document));
    if (old->is_created)
        documents_install(stage->next,
                          &(struct edits){ .documents_retired = { (void *)&old->document, 1 } });
    table_each (const struct item, need, &old->needs)
        sets_remove(&work->needed_by, need, &old->item);
    work->cost -= old->cost;
    table_remove(&work->targets_with_problems, &old->item);
    table_remove(&work->targets, &old->item);
}

static void install(struct stage *stage, struct patch_target *target)
{
    struct patchwork *work = stage->work;
    if (target->source)
        list_add(&stage->changes->added, shared_ref(target->source));
    if (target->document)
        list_add(&stage->changes->documents, shared_ref(target->document));
    table_each (const struct item, need, &target->needs)
        sets_add(&work->needed_by, need, target->id);
    work->cost += target->cost;
    if (target->problems.count)
        table_put(&work->targets_with_problems, target);
    table_adopt(&work->targets, target);
}

/* In order of name, so that the same ones are refused whenever there is no room for all. */
static void patch_all_due(struct stage *stage)
{
    LIST(const struct asset_id *) ids = { 0 };
    document_list created = { 0 };
    table_each (const struct asset_id, id, &stage->due) {
        const struct patch_target *old = table_find_like(&stage->work->targets, &id->item);
        if (old)
            uninstall(stage, old);
        list_add(&ids, id);
    }
    list_sort(&ids, item_compare);
    list_each (id, &ids) {
        struct patch_target *target = patch_target_build(&stage->view, *id);
        if (target && target->is_created)
            list_add(&created, target->document);
        if (target)
            install(stage, target);
        list_add(&stage->changes->targets, shared_ref(*id));
    }
    documents_install(stage->next, &(struct edits){ .documents_added = created });
    list_clear(&created);
    list_clear(&ids);
}

static void add_unmatched(const struct stage *stage, problem_list *problems)
{
    table_each (const struct patch_file, file, &stage->work->pattern_files) {
        struct item *need = need_new(NEED_PATTERN, file->item.name);
        struct problem *problem = sets_members(&stage->work->needed_by, need)->count
                                      ? NULL
                                      : patch_describe_unmatched(stage->next->rules, file);
        if (problem)
            list_add(problems, problem);
        shared_unref(need);
    }
}

/* A batch has the same to say for each of its targets. */
static void list_problems(const struct stage *stage, problem_list *out)
{
    problem_list all = { 0 };
    problem_list_append(&all, &stage->work->variable_problems);
    table_each (const struct patch_file, file, &stage->work->files_with_problems)
        problem_list_append(&all, &file->problems);
    table_each (const struct patch_target, target, &stage->work->targets_with_problems)
        problem_list_append(&all, &target->problems);
    add_unmatched(stage, &all);
    list_sort(&all, problem_compare_listed);
    list_each (problem, &all)
        if (problem == all.items || problem_compare_listed(problem - 1, problem))
            list_add(out, shared_ref(*problem));
    shared_list_clear(&all);
}

static bool adds_patch_file(const struct edits *edits)
{
    list_each (document, &edits->documents_added)
        if (document_is_patch(*document))
            return true;
    list_each (source, &edits->added)
        if ((*source)->kind != SOURCE_ASSET)
            return true;
    return false;
}

void patches_update(struct patch_changes *changes, const struct registry *live,
                    struct registry *next, const struct edits *edits, problem_list *problems)
{
    if (!live->patchwork &&
        (next->rules->patch_rules != PATCH_RULES_MODS || !adds_patch_file(edits)))
        return;
    struct stage stage = { .changes = changes,
                           .next = next,
                           .work = patchwork_copy(live->patchwork) };
    shared_unref(next->patchwork);
    next->patchwork = stage.work;
    patch_view_init(&stage.view, live, next, edits);
    update_files(&stage, edits);
    bool changes_all = live->has_new_rules || !pack_orders_equal(live->packs, next->packs);
    if (changes_all || stage.variables_may_differ)
        update_variables(&stage);
    if (changes_all)
        table_each (const struct patch_target, target, &stage.work->targets)
            table_put(&stage.due, target->id);
    plan_changed_targets(&stage, edits);
    plan_new_patterns(&stage);
    if (stage.due.count)
        plan_users_of_new(&stage, need_new(NEED_ROOM, TEXT("")));
    patch_all_due(&stage);
    list_problems(&stage, problems);
    table_clear(&stage.due);
    table_clear(&stage.new_patterns);
    patch_view_clear(&stage.view);
}

void patch_changes_clear(struct patch_changes *changes)
{
    shared_list_clear(&changes->added);
    shared_list_clear(&changes->retired);
    shared_list_clear(&changes->targets);
    shared_list_clear(&changes->documents);
}
