#include "server/report/summary.h"

#include "store/problems.h"
#include "store/questions/report.h"

enum {
    ADDRESSES_NAMED = 3,
    PROBLEMS_LOGGED = 20,
};

static void write_group(struct buffer *out, const entry_list *entries, const char *verb)
{
    buffer_format(out, "%zu %s", entries->count, verb);
    for (size_t i = 0; i < entries->count && i < ADDRESSES_NAMED; i++) {
        buffer_add_string(out, i ? ", " : " (");
        entry_write_address(out, entries->items[i]);
    }
    if (entries->count)
        buffer_add_string(out, entries->count > ADDRESSES_NAMED ? ", ...)" : ")");
}

void summary_write_counts(struct buffer *out, const size_t counts[SEVERITY_COUNT])
{
    size_t start = out->length;
    for (int severity = SEVERITY_COUNT; severity--;) {
        if (!counts[severity])
            continue;
        if (out->length > start)
            buffer_add_string(out, ", ");
        buffer_add_count(out, counts[severity], severity_name((enum severity)severity));
    }
    if (out->length == start)
        buffer_add_string(out, "no problems");
}

static void write_changes(struct buffer *out, const struct change_set *changes)
{
    const struct registry *registry = changes->next;
    if (!changes->is_visible) {
        buffer_add_string(out, "nothing changed");
    } else if (!changes->before->generation) {
        buffer_format(out, "%zu loaded from ", registry->served_count);
        buffer_add_count(out, registry->packs->packs.count, "pack");
    } else {
        write_group(out, &changes->loaded, "loaded");
        buffer_add_string(out, ", ");
        write_group(out, &changes->removed, "removed");
    }
    if (changes->is_visible) {
        buffer_add_string(out, ", ");
        write_group(out, &changes->failed, "failed");
    }
}

void summary_write(struct buffer *out, const struct change_set *changes, double milliseconds)
{
    buffer_format(out, "generation %llu: ", (unsigned long long)changes->next->generation);
    write_changes(out, changes);
    buffer_format(out, " in %.1f ms; ", milliseconds);
    summary_write_counts(out, changes->next->problem_counts);
}

void summary_write_held(struct buffer *out, const struct change_set *changes)
{
    buffer_format(out, "generation %llu stays, and this waits: ",
                  (unsigned long long)changes->before->generation);
    write_changes(out, changes);
}

bool summary_base_explains(const struct problem *problem)
{
    return problem_is_of_something_missing(problem) && !problem->is_near_miss;
}

size_t summary_count_if_base_absent(const struct config *config, const struct registry *registry)
{
    const char *base = config->packs.base_pack;
    if (registry->rules->partial || registry->rules->outline ||
        (base && pack_order_find(registry->packs, text_of(base))))
        return 0;
    size_t missing = 0;
    bool lacks_pack = false;
    struct table wanted = { 0 };
    problem_view all = { 0 };
    problems_list_all(&all, registry);
    list_each (problem, &all) {
        if ((*problem)->code == PROBLEM_PACK_MISSING) {
            lacks_pack = true;
        } else if (summary_base_explains(*problem)) {
            missing++;
            table_add_name(&wanted, text_of((*problem)->wanted));
        }
    }
    /* Without a name for the base game, it shows in how many different things are missing. */
    bool seems_absent = base || (wanted.count > MISSING_WORTH_LISTING &&
                                 (lacks_pack || missing > registry->served_count));
    table_clear(&wanted);
    list_clear(&all);
    return seems_absent ? missing : 0;
}

void summary_write_base_absent(struct buffer *out, size_t missing)
{
    buffer_format(out,
                  "note: the base game seems to be absent, which would explain why %zu of the "
                  "parents, references and files "
                  "%s missing. Add it as the first pack, or give --partial to go without it.%s",
                  missing, missing == 1 ? "is" : "are",
                  missing > MISSING_WORTH_LISTING ? " `check --verbose` lists them." : "");
}

void summary_list_problems(string_list *lines, const struct config *config,
                           const struct change_set *changes)
{
    size_t missing = !changes->before->generation && changes->new_problems.count
                         ? summary_count_if_base_absent(config, changes->next)
                         : 0;
    if (missing) {
        struct buffer line = { 0 };
        summary_write_base_absent(&line, missing);
        list_add(lines, buffer_take(&line));
    }
    problem_view news = { 0 };
    /* With the base game absent there are thousands at the start. After an edit, one may be a typo.
     */
    list_each (problem, &changes->new_problems)
        if ((!(*problem)->excused || changes->before->generation) &&
            !(missing > MISSING_WORTH_LISTING && summary_base_explains(*problem)))
            list_add(&news, *problem);
    list_sort(&news, problem_compare_weight);
    size_t shown = news.count < PROBLEMS_LOGGED ? news.count : PROBLEMS_LOGGED;
    struct report report = { 0 };
    report_some(&report, changes->next, news.items, shown);
    list_each (finding, &report.findings) {
        struct buffer line = { 0 };
        finding_write_line(&line, finding);
        list_add(lines, buffer_take(&line));
    }
    if (shown < news.count)
        list_add(lines,
                 xformat("and %zu more; `assetd check` or the PROBLEMS command lists them all",
                         news.count - shown));
    report_clear(&report);
    list_clear(&news);
}
