/* Applies a Hytalor patch: its limits, and what it has to say afterwards. */
#include "codecs/json/write.h"
#include "codecs/patch/hytalor_run.h"

enum {
    MAX_STEPS = 1 << 28,
    STEPS_PER_PART = 64,
    STEPS_PER_REMARK = 256,
};

struct remark {
    struct item item;
    const char *at;
    char *message; /* NULL for a selection that has found something. */
    bool is_miss;
};

bool hytalor_spend(struct hytalor_run *run, size_t steps)
{
    run->steps -= (int64_t)steps;
    return run->steps >= 0;
}

void hytalor_fail(struct hytalor_run *run, char *message)
{
    if (!run->failure)
        run->failure = hytalor_problem(
            run->patch, &(struct json_mark){ 0 }, run->at, SEVERITY_ERROR,
            xformat("cannot patch %.*s: %s", TEXT_SHOWN(run->job->target), message));
    run->steps = -1;
    free(message);
}

static void remark_clear(void *object)
{
    free(((struct remark *)object)->message);
}

/* NULL if the place has one already. */
static struct remark *add_remark(struct hytalor_run *run, const char *at)
{
    struct text key = { (const char *)&at, sizeof at };
    if (!hytalor_spend(run, STEPS_PER_REMARK) || table_find(&run->remarks, key))
        return NULL;
    struct remark *remark = table_adopt(&run->remarks, item_new(sizeof *remark, key, remark_clear));
    remark->at = at;
    return remark;
}

void hytalor_warn(struct hytalor_run *run, const char *at, char *message)
{
    struct remark *remark = add_remark(run, at);
    if (remark)
        remark->message = message;
    else
        free(message);
}

void hytalor_record_selection(struct hytalor_run *run, const char *at, bool has_found,
                              const char *complaint)
{
    struct remark *remark = add_remark(run, at);
    if (remark) {
        remark->is_miss = true;
        remark->message = has_found ? NULL : xstrdup(complaint);
    } else if (has_found) {
        remark = table_find(&run->remarks, (struct text){ (const char *)&at, sizeof at });
        if (remark && remark->is_miss)
            string_replace(&remark->message, NULL);
    }
}

static size_t depth_of(struct text json)
{
    size_t depth = 0;
    size_t deepest = 0;
    for (const char *at = json.data; at < text_end(json); at = json_token_end(at, text_end(json))) {
        depth += *at == '{' || *at == '[';
        depth -= *at == '}' || *at == ']';
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

static bool fits_in_length(struct hytalor_run *run, size_t length)
{
    if (run->steps >= 0 && length > run->job->max_bytes)
        hytalor_fail(run, xformat("the result is larger than %zu bytes (limits.file_bytes)",
                                  run->job->max_bytes));
    return run->steps >= 0;
}

bool hytalor_fits(struct hytalor_run *run, struct text value)
{
    if (fits_in_length(run, value.length) && hytalor_spend(run, value.length) &&
        depth_of(value) > run->job->max_depth)
        hytalor_fail(run, xformat("the result is nested deeper than %zu levels (limits.nesting)",
                                  run->job->max_depth));
    return run->steps >= 0;
}

bool hytalor_select(struct hytalor_run *run, struct text query, struct text value, text_list *nodes)
{
    if (!hytalor_spend(run, STEPS_PER_PART + query.length))
        return false;
    const struct hytalor_query *compiled = table_find(&run->patch->queries, query);
    struct error error = { 0 };
    if (!compiled)
        hytalor_fail(run,
                     xformat("Hytalor takes \"%.*s\" for a JSONPath, and it is none; for a note, "
                             "use \"$Comment\"",
                             TEXT_SHOWN(query)));
    else if (!jsonpath_select(compiled->path, value, &run->steps, nodes, &error))
        hytalor_fail(run, xstrdup(error.message));
    error_clear(&error);
    return run->steps >= 0;
}

void hytalor_split(struct hytalor_run *run, struct text container, hytalor_part_list *parts)
{
    for (struct json_cursor part = json_enter(container);
         run->steps >= 0 && json_step(&part) &&
         hytalor_spend(run, STEPS_PER_PART + part.name.length + part.value.length);)
        list_add(parts, (struct hytalor_part){ .name = part.name, .value = part.value });
}

void hytalor_part_adopt(struct hytalor_part *part, struct buffer *value)
{
    part->value.length = value->length;
    string_replace(&part->owned, buffer_take(value));
    part->value.data = part->owned;
}

void hytalor_join(struct hytalor_run *run, hytalor_part_list *parts, const char *brackets,
                  struct buffer *out)
{
    size_t start = out->length;
    buffer_add_char(out, brackets[0]);
    list_each (part, parts) {
        if (part->value.data && hytalor_spend(run, part->value.length) &&
            fits_in_length(run, out->length - start + part->value.length)) {
            if (part->name.data)
                json_put_escaped(out, part->name);
            else
                json_put(out, NULL);
            buffer_add(out, part->value);
        }
        free(part->owned);
    }
    buffer_add_char(out, brackets[1]);
    list_clear(parts);
}

static int compare_remarks(const void *a, const void *b)
{
    return COMPARE((*(const struct remark *const *)a)->at, (*(const struct remark *const *)b)->at);
}

static bool is_named_literally(const struct hytalor_patch *patch, struct text path)
{
    for (size_t i = 0; i < patch->aims.count; i++)
        if (patch->aims.items[i].target.is_literal && hytalor_target_matches(patch, i, path))
            return true;
    return false;
}

/* A pattern takes in files of many shapes, so it is usual that some lack what is selected. */
static void report_remarks(const struct hytalor_run *run, problem_list *problems)
{
    LIST(const struct remark *) remarks = { 0 };
    table_each (const struct remark, remark, &run->remarks)
        if (remark->message)
            list_add(&remarks, remark);
    list_sort(&remarks, compare_remarks);
    struct json_mark mark = { 0 };
    for (size_t i = 0; i < remarks.count && i < HYTALOR_MAX_REMARKS; i++) {
        const struct remark *remark = remarks.items[i];
        bool is_usual = remark->is_miss && !is_named_literally(run->patch, run->job->target);
        list_add(problems,
                 hytalor_problem(
                     run->patch, &mark, remark->at, is_usual ? SEVERITY_NOTE : SEVERITY_WARNING,
                     xformat("in %.*s, %s", TEXT_SHOWN(run->job->target), remark->message)));
    }
    list_clear(&remarks);
}

bool hytalor_apply(const struct hytalor_patch *patch, const struct hytalor_job *job,
                   struct buffer *out, problem_list *problems)
{
    struct text body = blob_text(patch->json.json);
    struct hytalor_run run = { .patch = patch, .job = job, .steps = MAX_STEPS, .at = body.data };
    struct buffer result = { 0 };
    hytalor_merge(&run, job->source, body, false, &result);
    bool ok = hytalor_fits(&run, buffer_text(&result));
    if (ok) {
        buffer_add(out, buffer_text(&result));
        report_remarks(&run, problems);
    } else {
        hytalor_fail(&run, xstrdup("it takes too much work; split the patch"));
        list_add(problems, run.failure);
    }
    table_clear(&run.remarks);
    buffer_clear(&result);
    return ok;
}
