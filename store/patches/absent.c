/* What is said of a patch or an import whose target no pack has. */
#include "store/patches/job.h"

/* Whether the outline has the target. The game then has it too, and only its content is unknown. */
static bool target_is_outlined(const struct ruleset *rules, struct name name)
{
    (void)rules;
    (void)name;
    return false;
}

static struct name name_of(const struct ruleset *rules, const struct asset_id *id)
{
    if (id->store == NO_STORE)
        return (struct name){ .space = NAME_PATH, .text = patch_target_path(id) };
    return (struct name){ NAME_ASSET, rules->by_number.items[id->store], text_of(id->key) };
}

/* `problem` is still without its message. */
static void report_miss(struct patch_job *job, struct problem *problem, struct name name,
                        const char *effect, const char *hint)
{
    string_replace(&problem->message,
                   xformat("%s, because there is no %s \"%.*s\" to %s%s", effect,
                           name.store ? name.store->name : "file", TEXT_SHOWN(name.text),
                           problem->code == PROBLEM_PATCH ? "import" : "patch", hint));
    problem->wanted = text_copy(name.text);
    problem->wanted_store = name.store ? xstrdup(name.store->name) : NULL;
    if (job->rules->partial)
        problem_excuse(problem);
    patch_job_report(job, problem);
}

void patch_job_report_import(struct patch_job *job, const struct asset_id *id, struct origin at)
{
    struct name name = name_of(job->rules, id);
    if (!target_is_outlined(job->rules, name))
        report_miss(job, patch_problem(at.file, PROBLEM_PATCH, at.at, xstrdup("")), name,
                    "$Import brings nothing", "");
}

static bool is_inline(const struct patch_job *job)
{
    const struct asset_id *id = job->target->id;
    return id->store != NO_STORE && id->key[0] == '*';
}

/* The literal path by which a Hytalor patch names the job's target. */
static const struct hytalor_target *find_aim(const struct patch_job *job,
                                             const struct patch_file *file, size_t *number)
{
    *number = 0;
    for (size_t i = 0;; i++) {
        const struct hytalor_target *target = hytalor_target_at(file->hytalor, i);
        if (target->is_literal && asset_id_equal(file->aims.items[*number], job->target->id))
            return target;
        *number += target->is_literal;
    }
}

void patch_job_report_absent(struct patch_job *job, const struct patch_file *file)
{
    size_t number = 0;
    const struct hytalor_target *aim = file->hytalor ? find_aim(job, file, &number) : NULL;
    struct name name = name_of(job->rules, file->aims.items[number]);
    if (file->failure || target_is_outlined(job->rules, name))
        return;
    struct problem *problem = patch_problem(file->text, PROBLEM_PATCH_SKIPPED, NULL, xstrdup(""));
    struct text top = text_cut(&(struct text){ name.text.data, name.text.length }, '/');
    if (aim)
        problem->position = aim->position;
    if (aim && job->base.paths.count) {
        string_replace(&problem->message,
                       xformat("skipped, because Hytalor goes by the exact path; no file is at "
                               "%.*s, but one is at %s",
                               TEXT_SHOWN(text_of(aim->text)), job->base.paths.items[0]));
        patch_job_report(job, problem);
    } else if (!name.store && !text_is(top, "Server") && !text_is(top, "Common")) {
        string_replace(&problem->message,
                       xformat("skipped, because its target %.*s is outside Server/ and Common/",
                               TEXT_SHOWN(name.text)));
        patch_job_report(job, problem);
    } else {
        report_miss(job, problem, name, "skipped",
                    is_inline(job) ? "; an inline asset is patched through its container" : "");
    }
}

struct problem *patch_describe_unmatched(const struct ruleset *rules, const struct patch_file *file)
{
    /* An outline has the keys of assets, and not their paths. */
    if (rules->outline || file->failure)
        return NULL;
    const struct hytalor_target *pattern = hytalor_target_at(file->hytalor, 0);
    for (size_t i = 1; pattern->is_literal; i++)
        pattern = hytalor_target_at(file->hytalor, i);
    struct problem *problem = patch_problem(
        file->text, PROBLEM_PATCH_SKIPPED, NULL,
        xformat("no file matches \"%.*s\"; a pattern is a whole path from the top of a pack, with "
                "its extension",
                TEXT_SHOWN(text_of(pattern->text))));
    problem->position = pattern->position;
    problem->wanted = xstrdup(pattern->text);
    if (rules->partial)
        problem_excuse(problem);
    return problem;
}
