#include "server/cli/check_text.h"

#include "server/reload/summary.h"
#include "store/report.h"

typedef LIST(const struct problem *) problem_view;

static void add_excused(problem_view *excused, const problem_list *problems)
{
    list_each (problem, problems)
        if ((*problem)->excused)
            list_add(excused, *problem);
}

static const char *missing_from(const struct problem *problem)
{
    if (problem->wanted_store)
        return problem->wanted_store;
    return problem->code == PROBLEM_FILE_MISSING ? "(files under Common)" : "(packs)";
}

static int compare_origins(const void *a, const void *b)
{
    const char *left = missing_from(*(const struct problem *const *)a);
    const char *right = missing_from(*(const struct problem *const *)b);
    int order = COMPARE(*left == '(', *right == '(');
    return order ? order : strcmp(left, right);
}

static void write_excused(struct buffer *out, const struct registry *registry)
{
    problem_view excused = { 0 };
    add_excused(&excused, &registry->pack_problems);
    table_each (const struct entry, entry, &registry->troubled)
        for (uint32_t i = 0; i < entry->layer_count; i++)
            add_excused(&excused, &entry->layers[i].problems);
    list_sort(&excused, compare_origins);
    if (excused.count)
        buffer_add_string(
            out, "Missing, and taken to be part of the base game (--verbose lists them):\n");
    for (size_t first = 0, end = 0; first < excused.count; first = end) {
        while (end < excused.count &&
               compare_origins(&excused.items[first], &excused.items[end]) == 0)
            end++;
        buffer_format(out, "%7zu  ", end - first);
        buffer_add_printable(out, text_of(missing_from(excused.items[first])));
        buffer_add_char(out, '\n');
    }
    list_clear(&excused);
}

void check_write_text(struct buffer *out, const struct registry *registry, bool verbose)
{
    struct report report = { 0 };
    report_all(&report, registry, verbose);
    list_each (finding, &report.findings) {
        finding_write_line(out, finding);
        buffer_add_char(out, '\n');
    }
    report_clear(&report);
    if (!verbose)
        write_excused(out, registry);
    buffer_add_count(out, registry->served_count, "asset");
    buffer_add_string(out, " from ");
    buffer_add_count(out, registry->packs->packs.count, "pack");
    buffer_add_string(out, ": ");
    summary_write_counts(out, registry->problem_counts);
    buffer_add_char(out, '\n');
}
