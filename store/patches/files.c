#include "store/patches/files.h"

#include "codecs/json/compare.h"
#include "codecs/json/scan.h"
#include "store/sets.h"

struct problem *patch_problem(const struct json_file *file, enum problem_code code, const char *at,
                              char *message)
{
    struct place place = { .pack = file->pack->data, .file = file->item.name.data };
    if (at)
        place.position = json_locate(&file->document, &(struct json_mark){ 0 }, at);
    struct problem *problem = problem_new(code, place, "%s", message);
    problem->severity = SEVERITY_WARNING;
    free(message);
    return problem;
}

static void patch_file_clear(void *object)
{
    struct patch_file *file = object;
    shared_unref(file->source);
    shared_unref(file->document);
    shared_unref(file->text);
    shared_unref(file->hytalor);
    shared_list_clear(&file->problems);
    shared_list_clear(&file->aims);
}

static void keep_last_good(struct patch_file *file, const struct patchwork *work,
                           const struct ruleset *rules)
{
    const struct patch_file *old = table_find_like(&work->files, &file->item);
    if (!old || rules->on_error == ON_ERROR_DROP ||
        !text_equal(blob_text(old->pack), blob_text(file->pack)))
        return;
    file->text = shared_ref(old->text);
    file->hytalor = shared_ref(old->hytalor);
    file->priority = old->priority;
}

static void read_priority(struct patch_file *file)
{
    struct text given = json_member(json_file_text(file->text), TEXT("$Priority"));
    if (is_json_number(given)) {
        long double number = json_number(given);
        file->priority = number < INT32_MIN   ? INT32_MIN
                         : number > INT32_MAX ? INT32_MAX
                                              : (int32_t)number;
    } else if (given.data) {
        list_add(&file->problems,
                 patch_problem(file->text, PROBLEM_PATCH, given.data,
                               xstrdup("$Priority must be a number, so 0 is used")));
    }
}

struct patch_file *patch_file_of_source(const struct patchwork *work, const struct ruleset *rules,
                                        const struct source *source)
{
    if (!source->patches_text && (source->kind == SOURCE_ASSET || !source_failure(source) ||
                                  rules->patch_rules != PATCH_RULES_MODS))
        return NULL;
    struct patch_file *file = item_new(sizeof *file, text_of(source->file), patch_file_clear);
    file->kind = source->kind == SOURCE_PUT ? PATCH_KIND_PUT : PATCH_KIND_PATCH;
    file->pack = source->pack;
    file->path = source_path(source) ? source_path(source) : source->file;
    file->source = shared_ref(source);
    file->failure = source_failure(source);
    if (file->failure) {
        keep_last_good(file, work, rules);
    } else {
        struct json_document document = source_document(source);
        file->text = json_file_new(source->pack, source->file, &document);
        read_priority(file);
    }
    list_add(&file->aims, shared_ref(source->definitions->id));
    return file;
}

static enum patch_kind kind_of(const struct document *document)
{
    switch (document->kind) {
    case DOCUMENT_BATCH:
        return PATCH_KIND_BATCH;
    case DOCUMENT_VARS:
        return PATCH_KIND_VARS;
    case DOCUMENT_HYTALOR:
        return PATCH_KIND_HYTALOR;
    default:
        return text_ends_in(text_of(document->path), ".put") ? PATCH_KIND_PUT : PATCH_KIND_PATCH;
    }
}

/* Moth.patch and Moth.json.patch both change Moth.json. */
static void aim_by_name(struct patch_file *file, const struct ruleset *rules)
{
    struct text path = text_of(file->path);
    path = text_between(path.data, text_find_last(path, '.'));
    char *target = xformat("%.*s%s", (int)path.length, path.data,
                           text_contains(text_last_step(path), TEXT(".")) ? "" : ".json");
    list_add(&file->aims, patch_target_id_new(rules, text_of(target)));
    free(target);
}

static void aim_by_paths(struct patch_file *file, const struct ruleset *rules)
{
    for (size_t i = 0; i < hytalor_target_count(file->hytalor); i++) {
        const struct hytalor_target *target = hytalor_target_at(file->hytalor, i);
        if (target->is_literal)
            list_add(&file->aims, patch_target_id_new(rules, text_of(target->text)));
    }
}

/* What is wrong with its JSON, the document has said. */
static void read_hytalor(struct patch_file *file, const struct ruleset *rules)
{
    const struct document *document = file->document;
    struct json_document json = { 0 };
    problem_list problems = { 0 };
    file->hytalor =
        hytalor_decode(blob_text(document->content), text_of(file->path), rules->limits.nesting,
                       document_place(document, (struct position){ 0 }), &json, &problems);
    file->priority = file->hytalor ? hytalor_priority(file->hytalor) : 0;
    for (size_t i = document->problems.count; i < problems.count; i++)
        list_add(&file->problems, shared_ref(problems.items[i]));
    shared_list_clear(&problems);
    json_document_clear(&json);
}

static void read_document(struct patch_file *file, const struct ruleset *rules)
{
    const struct document *document = file->document;
    file->text = json_file_new(document->pack, document->item.name.data, &document->json);
    if (file->kind == PATCH_KIND_HYTALOR)
        read_hytalor(file, rules);
    else
        read_priority(file);
}

struct patch_file *patch_file_of_document(const struct patchwork *work, const struct ruleset *rules,
                                          const struct document *document)
{
    if (!document_is_patch(document))
        return NULL;
    struct patch_file *file = item_new(sizeof *file, document->item.name, patch_file_clear);
    file->kind = kind_of(document);
    file->pack = document->pack;
    file->path = document->path;
    file->document = shared_ref(document);
    const problem_list *problems = &document->problems;
    if (document->json.json)
        read_document(file, rules);
    else if ((file->failure = problems->count ? problems->items[problems->count - 1] : NULL))
        keep_last_good(file, work, rules);
    /* Otherwise the review reports them. */
    if (!rules->game_checks || pack_is_the_game(document->pack))
        problem_list_append(&file->problems, problems);
    if (file->hytalor)
        aim_by_paths(file, rules);
    else if (file->kind == PATCH_KIND_PUT || file->kind == PATCH_KIND_PATCH)
        aim_by_name(file, rules);
    return file;
}

struct patch_file *patch_file_new_kept(const struct json_file *text, const char *hytalor_path,
                                       const struct ruleset *rules)
{
    struct patch_file *file = item_new(sizeof *file, text->item.name, patch_file_clear);
    struct json_document json = { 0 };
    problem_list problems = { 0 };
    file->pack = text->pack;
    file->path = file->item.name.data;
    file->text = text;
    if (hytalor_path)
        file->hytalor = hytalor_decode(
            json_file_text(text), text_of(hytalor_path), rules->limits.nesting,
            (struct place){ .pack = text->pack->data, .file = file->path }, &json, &problems);
    shared_list_clear(&problems);
    json_document_clear(&json);
    return file;
}

struct text patch_file_folder(const struct patch_file *file)
{
    return text_folder(text_of(file->path));
}

static void set_in_table(struct table *table, const struct patch_file *file, bool is_in)
{
    if (is_in)
        table_put(table, file);
    else
        table_remove(table, &file->item);
}

static void set_in_sets(struct table *sets, const struct item *name, const struct patch_file *file,
                        bool is_in)
{
    if (is_in)
        sets_add(sets, name, file);
    else
        sets_remove(sets, name, &file->item);
}

static void set_in_work(struct patchwork *work, const struct patch_file *file, bool is_in)
{
    list_each (aim, &file->aims)
        set_in_sets(&work->aimed, &(*aim)->item, file, is_in);
    if (file->kind == PATCH_KIND_BATCH) {
        struct item *folder = need_of_batches_new(file->pack, patch_file_folder(file));
        set_in_sets(&work->batches, folder, file, is_in);
        shared_unref(folder);
    }
    if (file->kind == PATCH_KIND_VARS)
        set_in_table(&work->vars_files, file, is_in);
    if (file->hytalor && hytalor_has_patterns(file->hytalor))
        set_in_table(&work->pattern_files, file, is_in);
    if (file->problems.count)
        set_in_table(&work->files_with_problems, file, is_in);
    set_in_table(&work->files, file, is_in);
}

void patch_files_add(struct patchwork *work, const struct patch_file *file)
{
    set_in_work(work, file, true);
}

void patch_files_remove(struct patchwork *work, const struct patch_file *file)
{
    set_in_work(work, file, false);
}

struct ranked {
    const struct patch_file *file;
    size_t rank;
    size_t depth;
};

/* Hytalor's come after all of Patchly's, and their priority counts the other way. */
static int compare_ranked(const void *a, const void *b)
{
    const struct ranked *left = a;
    const struct ranked *right = b;
    const struct patch_file *x = left->file;
    const struct patch_file *y = right->file;
    int order = COMPARE(x->kind == PATCH_KIND_HYTALOR, y->kind == PATCH_KIND_HYTALOR);
    if (!order)
        order = COMPARE(x->priority, y->priority) * (x->kind == PATCH_KIND_HYTALOR ? -1 : 1);
    if (!order)
        order = COMPARE(left->rank, right->rank);
    if (!order)
        order = COMPARE(x->kind, y->kind);
    if (!order && x->kind != PATCH_KIND_HYTALOR)
        order = COMPARE(left->depth, right->depth);
    if (!order)
        order = strcmp(x->path, y->path);
    return order ? order : item_compare(&x, &y);
}

void patch_files_sort(patch_file_list *files, const struct pack_order *packs)
{
    LIST(struct ranked) all = { 0 };
    list_each (file, files) {
        struct ranked ranked = { .file = *file, .rank = pack_rank(packs, (*file)->pack) };
        for (const char *at = (*file)->path; *at; at++)
            ranked.depth += *at == '/';
        list_add(&all, ranked);
    }
    list_sort(&all, compare_ranked);
    files->count = 0;
    list_each (ranked, &all)
        if (ranked == all.items || ranked[-1].file != ranked->file)
            list_add(files, ranked->file);
    list_clear(&all);
}
