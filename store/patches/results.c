/* Runs a job to its end, within the limits. */
#include "codecs/documents.h"
#include "store/patches/job.h"

/* Work counts towards the limit on all results too, so that their time is bounded. */
enum {
    WORK_PER_BYTE = 16
};

static void refuse(struct patch_job *job, char *why)
{
    const struct json_file *last =
        job->files.count ? job->files.items[job->files.count - 1]->text : job->base.text;
    patch_job_report(job,
                     patch_problem(last, PROBLEM_LIMIT, NULL,
                                   xformat("no patch of its target is applied, because %s", why)))
        ->severity = SEVERITY_ERROR;
    free(why);
}

static bool has_room(struct patch_job *job)
{
    size_t limit = job->rules->limits.inherited_bytes;
    if (job->work->cost < limit)
        return true;
    patch_job_need(job, need_new(NEED_ROOM, TEXT("")));
    refuse(job, xformat("the patched files come to more than %zu bytes (limits.inherited_bytes)",
                        limit));
    return false;
}

/* `json` is none if the tree is spent. */
static bool check_size(struct patch_job *job, struct text json)
{
    size_t limit = job->rules->limits.file_bytes;
    if (!json.data)
        refuse(job, xformat("they take more than %zu MiB of work together", MAX_TREE_WORK >> 20));
    else if (json.length > limit)
        refuse(job, xformat("the result is larger than %zu bytes (limits.file_bytes)", limit));
    else
        job->target->cost += json.length;
    return json.data && json.length <= limit;
}

static void make_source(struct patch_job *job, const struct tree_node *root)
{
    struct source *source = patch_job_write(job, root, job->files.count);
    /* One that has too many inline assets fails as any source does. */
    if (!(source && source_failure(source)) &&
        !check_size(job, source ? definition_body(source->definitions) : NO_TEXT)) {
        shared_unref(source);
        return;
    }
    job->target->source = source;
    list_each (file, &job->files) {
        struct patch_outcome *outcome = table_find_like(&job->target->outcomes, &(*file)->item);
        if (outcome)
            outcome->was_applied = true;
    }
}

static void make_document(struct patch_job *job, const struct tree_node *root)
{
    struct patch_target *target = job->target;
    struct json_document json = tree_write(&job->tree, root, &target->passages);
    if (!check_size(job, blob_text(json.json))) {
        json_document_clear(&json);
        return;
    }
    const struct document *base = job->base.document;
    const struct patch_file *put = job->first_put;
    struct text path = patch_target_path(target->id);
    /* Named as the file that the put stands for. */
    char *file = base ? text_copy(base->item.name)
                      : xformat("%.*s%s", (int)text_folder(put->item.name).length,
                                put->item.name.data, text_last_step(path).data);
    struct document *document =
        document_new(base ? base->pack : put->pack, file, path, document_kind_of(job->rules, path));
    if (document_appetite(job->rules, document) == READS_ALL && !document_is_patch(document))
        document_decode(document, job->rules, blob_text(json.json));
    target->placed = json;
    target->document = document;
    target->is_created = !base;
    free(file);
}

static void make_result(struct patch_job *job)
{
    struct tree_node *root = patch_job_start(job);
    list_each (file, &job->files)
        patch_job_apply(job, root, *file);
    (job->target->id->store == NO_STORE ? make_document : make_source)(job, root);
}

static void alone_clear(void *object)
{
    shared_unref(((struct patch_alone *)object)->source);
}

/* What a patch names can be checked even without its target. */
static void apply_alone(struct patch_job *job, const struct patch_file *file)
{
    job->first_put = file;
    struct tree_node *root = patch_job_start(job);
    patch_job_apply(job, root, file);
    if (!job->target->is_unknown || job->target->id->store == NO_STORE || file->failure ||
        file->kind == PATCH_KIND_BATCH)
        return;
    struct patch_alone *alone = item_new(sizeof *alone, file->item.name, alone_clear);
    alone->source = patch_job_write(job, root, 0);
    if (alone->source && !source_failure(alone->source)) {
        job->target->cost += alone->source->definitions->body_length;
        table_put(&job->target->alone, alone);
    }
    shared_unref(alone);
}

static void go_without_target(struct patch_job *job)
{
    list_each (file, &job->files) {
        if ((*file)->kind != PATCH_KIND_BATCH)
            patch_job_report_absent(job, *file);
        if (job->work->cost < job->rules->limits.inherited_bytes)
            apply_alone(job, *file);
    }
}

/* A broken file whose patches have gone would otherwise keep the value that they gave it. */
static bool must_undo(const struct patch_job *job)
{
    const struct patch_target *old = patchwork_find(job->view->live, job->target->id);
    return old && old->source && job->base.source != job->base.good;
}

struct patch_target *patch_target_build(const struct patch_view *view, const struct asset_id *id)
{
    if (id->store != NO_STORE && view->next->rules->by_number.items[id->store]->is_withdrawn)
        return NULL;
    struct patch_job job;
    patch_job_init(&job, view, id);
    bool can_start = job.base.text || (job.first_put && !job.base.exists &&
                                       !patch_target_is_outlined(job.rules, id));
    job.target->is_unknown |= job.base.exists && !job.base.text && job.files.count;
    if (can_start && (job.files.count || must_undo(&job)) && has_room(&job))
        make_result(&job);
    else if (!can_start && !job.base.exists)
        go_without_target(&job);
    job.target->cost += job.tree.work / WORK_PER_BYTE;
    bool matters =
        job.target->source || job.files.count || table_find_like(&job.work->aimed, &id->item);
    struct patch_target *target = matters ? shared_ref(job.target) : NULL;
    patch_job_clear(&job);
    return target;
}
