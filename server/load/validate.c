/* Tries edits out on a registry, before a plugin's write makes them real. */
#include "codecs/json/compare.h"
#include "packs/pack.h"
#include "server/load/confine.h"
#include "server/load/write.h"
#include "store/build/change_set.h"
#include "store/patches/patchwork.h"

const struct problem *write_find_failure(const struct registry *after, const struct source *source)
{
    const struct source *result = patchwork_result_of(after, source);
    if (result && source_failure(source))
        return source_failure(source);
    source = result ? result : source;
    /* What a patch generates anew may have been failing before it. */
    uint32_t count = source->kind == SOURCE_ASSET ? source->definition_count : 1;
    for (uint32_t i = 0; i < count; i++) {
        const struct definition *definition = &source->definitions[i];
        const struct entry *entry = registry_find(after, definition->id);
        const struct layer *layer = entry_layer_for(entry, source);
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
 * Force excuses the errors in the stores that the token may write. */
static const struct problem *find_new_error(const struct write *write,
                                            const struct change_set *trial)
{
    if (!trial->new_problems.count || (write->is_forced && !write->permissions))
        return NULL;
    struct table known = { 0 };
    const struct problem *found = NULL;
    table_each (const struct entry, entry, &write->before->with_problems)
        for (uint32_t i = 0; i < entry->layer_count; i++)
            note_errors(&known, layer_problems(&entry->layers[i]));
    list_each (problem, &trial->new_problems)
        if (!found && (*problem)->severity == SEVERITY_ERROR && !(*problem)->only_reports &&
            !is_generated(trial->next, *problem) &&
            !(write->is_forced &&
              may_reach(write->permissions, RIGHT_WRITE, (*problem)->address)) &&
            !(table_find(&known, text_of((*problem)->message)) &&
              is_in_added(&write->trial, *problem)))
            found = *problem;
    table_clear(&known);
    return found;
}

static bool refuse(const struct write *write, const struct registry *after,
                   const struct problem *problem, const char *advice)
{
    struct report report = { 0 };
    struct buffer line = { 0 };
    report_some(&report, after, &problem, 1);
    confine_report(&report, write->permissions);
    if (report.findings.count)
        finding_write_line(&line, report.findings.items);
    else
        buffer_add_string(&line, "this would break an asset that this token may not read");
    error_set_kind(&write->load->error, ERROR_INVALID, "%s; nothing was changed%s",
                   buffer_string(&line), advice);
    buffer_clear(&line);
    report_clear(&report);
    return false;
}

static bool check_problems(const struct write *write, const struct change_set *trial)
{
    const struct problem *problem = NULL;
    list_each (source, &write->trial.added)
        if ((problem = write_find_failure(trial->next, *source)))
            return refuse(write, trial->next, problem, "");
    problem = find_new_error(write, trial);
    if (!problem)
        return true;
    if (write->is_forced)
        return error_set_kind(&write->load->error, ERROR_FORBIDDEN,
                              "this would break an asset that this token may not write");
    enum load_action action = write->load->request.action;
    bool may_force =
        (action == LOAD_PUT_ASSET || action == LOAD_DELETE_ASSET || action == LOAD_SAVE_FILE) &&
        may_reach(write->permissions, RIGHT_WRITE, problem->address);
    return refuse(write, trial->next, problem, may_force ? ", and FORCE would accept this" : "");
}

static bool check_value(const struct write *write, const struct registry *after)
{
    const struct entry *entry = write->wanted.data ? registry_find(after, write->entry->id) : NULL;
    return !write->wanted.data ||
           (entry && entry->served && json_equivalent(entry_written(entry), write->wanted)) ||
           error_set_kind(&write->load->error, ERROR_INVALID, "%s; nothing was changed",
                          write->obstacle);
}

/* A file of one store may define inline assets of others. */
static bool may_change(const struct write *write, const source_list *sources)
{
    for (size_t i = 0; write->permissions && i < sources->count; i++)
        for (uint32_t j = 0; j < sources->items[i]->definition_count; j++)
            if (!permissions_check(write->permissions, RIGHT_WRITE, CATEGORY_STORES,
                                   text_of(sources->items[i]->definitions[j].type->name),
                                   &write->load->error))
                return false;
    return true;
}

struct change_set *write_build(const struct write *write, struct edits *edits)
{
    edits->packs = shared_ref(write->load->edits.packs);
    problem_list_append(&edits->problems, &write->before->pack_problems);
    return change_set_build(write->before, edits);
}

bool write_validate(struct write *write)
{
    if (!may_change(write, &write->trial.added) || !may_change(write, &write->trial.retired))
        return false;
    struct change_set *trial = write_build(write, &write->trial);
    bool ok = check_problems(write, trial) && check_value(write, trial->next);
    shared_unref(trial);
    return ok;
}

/* It would keep that mod from ever loading. One that is named like the edits never does. */
static bool is_name_of_mod(const struct inventory *inventory, struct text name)
{
    table_each (const struct pack, pack, &inventory->packs)
        if (pack->manifest && text_equal(text_of(pack->manifest->name), name))
            return !text_equal(name, TEXT(EDITS_PACK));
    return false;
}

/* Even an empty pack turns on, or off, each patch that names it in $Requires. */
static bool switches_foreign_patch(const struct write *write, struct text name)
{
    struct load *load = write->load;
    memory_pack_list packs = { 0 };
    struct edits edits = { .packs = shared_ref(write->before->packs) };
    memory_packs_carry(&packs, &load->inventory->memory, write->before->rules, &edits);
    memory_pack_edit(&packs, name, write->before->rules);
    memory_packs_describe(&packs, &edits);
    struct change_set *trial = change_set_build(write->before, &edits);
    bool switches = false;
    list_each (change, &trial->all)
        switches =
            switches || !may_reach(write->permissions, RIGHT_WRITE, change->after->item.name.data);
    shared_unref(trial);
    edits_clear(&edits);
    shared_list_clear(&packs);
    return switches;
}

bool write_may_make_pack(const struct write *write, struct text name)
{
    return !write->permissions ||
           (!is_name_of_mod(write->load->inventory, name) &&
            !switches_foreign_patch(write, name)) ||
           error_set_kind(&write->load->error, ERROR_FORBIDDEN,
                          "a pack named \"%.*s\" would change what this token may not write; "
                          "choose another name",
                          TEXT_SHOWN(name));
}
