/* Tries edits out on a registry, before a plugin's write makes them real. */
#include "server/load/write.h"
#include "store/build/change_set.h"
#include "store/questions/report.h"

static const struct problem *find_failure(const struct registry *after, const struct source *source)
{
    for (uint32_t i = 0; i < source->definition_count; i++) {
        const struct definition *definition = &source->definitions[i];
        const struct entry *entry = registry_find(after, definition->id);
        const struct layer *layer = entry ? entry_pack_layer(entry, blob_text(source->pack)) : NULL;
        if (layer && layer->definition == definition && layer->state == LAYER_FAILED)
            return layer->cause;
    }
    return NULL;
}

static void note_errors(struct table *messages, const problem_list *problems)
{
    list_each (problem, problems)
        if ((*problem)->severity == SEVERITY_ERROR)
            table_add_name(messages, text_of((*problem)->message));
}

static bool is_in_added(const struct edits *edits, const struct problem *problem)
{
    list_each (source, &edits->added)
        if (text_equal(text_of((*source)->file), text_of(problem->file)))
            return true;
    return false;
}

/* Its generator has yet to hear of the write, and will answer for it. */
static bool is_generated(const struct registry *registry, const struct problem *problem)
{
    const struct pack_info *pack = pack_order_find(registry->packs, text_of(problem->pack));
    return pack && !pack->path && !pack->is_writable;
}

/* An export that is put back may repeat an error of its old file or its parent's. That is not new.
 */
static const struct problem *find_new_error(const struct registry *before,
                                            const struct edits *edits,
                                            const struct change_set *trial)
{
    struct table known = { 0 };
    const struct problem *found = NULL;
    table_each (const struct entry, entry, &before->with_problems)
        for (uint32_t i = 0; i < entry->layer_count; i++)
            note_errors(&known, &entry->layers[i].problems);
    list_each (problem, &trial->new_problems)
        if (!found && (*problem)->severity == SEVERITY_ERROR &&
            !is_generated(trial->next, *problem) &&
            !(table_find(&known, text_of((*problem)->message)) && is_in_added(edits, *problem)))
            found = *problem;
    table_clear(&known);
    return found;
}

static bool refuse(const struct registry *after, const struct problem *problem, const char *advice,
                   struct error *error)
{
    struct report report = { 0 };
    struct buffer line = { 0 };
    report_some(&report, after, &problem, 1);
    finding_write_line(&line, report.findings.items);
    error_set_kind(error, ERROR_INVALID, "%s; nothing was changed%s", buffer_string(&line), advice);
    buffer_clear(&line);
    report_clear(&report);
    return false;
}

bool validate_edits(const struct registry *before, const struct edits *edits, bool is_forced,
                    const struct registry **after, struct error *error)
{
    struct change_set *trial = change_set_build(before, edits);
    const struct problem *problem = NULL;
    list_each (source, &edits->added)
        problem = problem ? problem : find_failure(trial->next, *source);
    bool ok = !problem || refuse(trial->next, problem, "", error);
    if (ok && !is_forced && trial->new_problems.count &&
        (problem = find_new_error(before, edits, trial)))
        ok = refuse(trial->next, problem, ", and FORCE would accept this", error);
    *after = shared_ref(trial->next);
    shared_unref(trial);
    return ok;
}
