#include "server/cli/check_output.h"

#include "packs/disk/files.h"
#include "server/os/process.h"
#include "server/report/excerpt.h"
#include "server/report/summary.h"
#include "store/problems.h"
#include "store/questions/coverage.h"
#include "store/questions/report.h"

#define GAME_IN_DATA_FOLDER "Hytale/install/release/package/game/latest/Assets.zip"

enum {
    LONGEST_RUN = 5
};

static const char *missing_from(const struct problem *problem)
{
    if (problem->wanted_store)
        return problem->wanted_store;
    if (problem->code == PROBLEM_PATCH_SKIPPED || problem->code == PROBLEM_PATCH)
        return "(files that patches name)";
    return problem->code == PROBLEM_FILE_MISSING ? "(files under Common)" : "(packs)";
}

static int compare_origins(const void *a, const void *b)
{
    const char *left = missing_from(*(const struct problem *const *)a);
    const char *right = missing_from(*(const struct problem *const *)b);
    int order = COMPARE(*left == '(', *right == '(');
    return order ? order : strcmp(left, right);
}

static problem_view list_excused(const struct registry *registry)
{
    problem_view all = { 0 };
    problem_view excused = { 0 };
    problems_list_all(&all, registry);
    list_each (problem, &all)
        if ((*problem)->excused)
            list_add(&excused, *problem);
    list_clear(&all);
    return excused;
}

size_t check_count_excused(const struct registry *registry)
{
    problem_view excused = list_excused(registry);
    size_t count = excused.count;
    list_clear(&excused);
    return count;
}

size_t check_count_ignored(const struct registry *registry)
{
    problem_view all = { 0 };
    size_t count = registry->rules->muted.count ? problems_list_all(&all, registry) : 0;
    list_clear(&all);
    return count;
}

/* Returns how many there are. */
static size_t write_excused(struct buffer *out, const struct registry *registry)
{
    problem_view excused = list_excused(registry);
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
    size_t count = excused.count;
    list_clear(&excused);
    return count;
}

static void write_finding(struct buffer *out, const struct finding *finding, const char *colour)
{
    struct buffer line = { 0 };
    finding_write_line(&line, finding);
    char *label = xformat("%s: ", severity_name(finding->problem->severity));
    const char *at = *colour ? strstr(buffer_string(&line), label) : NULL;
    if (at)
        buffer_format(out, "\033[1m%.*s%s%s\033[0m%s\n", (int)(at - line.data), line.data, colour,
                      label, at + strlen(label));
    else
        buffer_format(out, "%s\n", buffer_string(&line));
    free(label);
    buffer_clear(&line);
}

/* How many notes from this one on have its code and its pack. */
static size_t run_of_notes(const struct report *report, size_t first)
{
    const struct problem *lead = report->findings.items[first].problem;
    size_t end = first;
    for (; end < report->findings.count; end++) {
        const struct problem *problem = report->findings.items[end].problem;
        if (problem->severity != SEVERITY_NOTE || problem->code != lead->code ||
            !text_equal(text_of(problem->pack), text_of(lead->pack)))
            break;
    }
    return end - first;
}

static void write_findings(struct buffer *out, const struct registry *registry,
                           struct check_style style, bool hides_missing)
{
    static const char *const colours[SEVERITY_COUNT] = { "\033[1;36m", "\033[1;33m", "\033[1;31m" };
    struct report report = { 0 };
    struct excerpts excerpts = { 0 };
    report_all(&report, registry, style.verbose);
    for (size_t i = 0; i < report.findings.count; i++) {
        const struct finding *finding = &report.findings.items[i];
        const char *colour = style.has_colour ? colours[finding->problem->severity] : "";
        if (hides_missing && summary_base_explains(finding->problem))
            continue;
        write_finding(out, finding, colour);
        excerpt_write(out, &excerpts, registry, finding->problem, colour);
        size_t run = style.verbose ? 0 : run_of_notes(&report, i);
        if (run > LONGEST_RUN) {
            buffer_format(out,
                          "      and %zu more such notes in this pack (--verbose lists them)\n",
                          run - 1);
            i += run - 1;
        }
    }
    excerpts_clear(&excerpts);
    report_clear(&report);
}

/* Where the game's launcher puts it, or NULL. */
static char *find_installed_game(void)
{
    char *found = NULL;
    string_list folders = { 0 };
    process_list_data_folders(&folders);
    list_each (folder, &folders) {
        char *path = path_resolve(*folder, TEXT(GAME_IN_DATA_FOLDER));
        if (!found && path_kind(path, LINKS_FOLLOWED) == PATH_FILE)
            found = xstrdup(path);
        free(path);
    }
    string_list_clear(&folders);
    return found;
}

static void write_installed_game(struct buffer *out)
{
    char *game = find_installed_game();
    if (!game)
        return;
    buffer_add_string(out, "The game is installed. To check against it, run this once:\n"
                           "    assetd outline \"");
    buffer_add_printable(out, text_of(game));
    buffer_add_string(out,
                      "\" > game-outline.json\n"
                      "and then add --outline game-outline.json. Or give that archive as the "
                      "first pack, which is slower and also checks what is inherited from it.\n");
    free(game);
}

void check_write_text(struct buffer *out, const struct config *config,
                      const struct registry *registry, struct check_style style)
{
    size_t missing = summary_count_if_base_absent(config, registry);
    write_findings(out, registry, style, !style.verbose && missing > MISSING_WORTH_LISTING);
    if (missing) {
        summary_write_base_absent(out, missing);
        buffer_add_char(out, '\n');
    }
    size_t counts[SEVERITY_COUNT];
    memcpy(counts, registry->problem_counts, sizeof counts);
    size_t excused = style.verbose ? 0 : write_excused(out, registry);
    counts[SEVERITY_WARNING] -= excused;
    if (registry->rules->game_checks)
        coverage_write_text(out, registry, style.verbose);
    if (registry->rules->game_checks && !registry_knows_the_game(registry))
        write_installed_game(out);
    size_t ignored = check_count_ignored(registry);
    if (ignored) {
        buffer_add_string(out, "Ignored, as asked: ");
        buffer_add_count(out, ignored, "problem");
        buffer_add_string(out, ".\n");
    }
    buffer_add_count(out, registry->served_count, "asset");
    buffer_add_string(out, " from ");
    buffer_add_count(out, registry->packs->packs.count, "pack");
    buffer_add_string(out, ": ");
    summary_write_counts(out, counts);
    if (excused)
        buffer_format(out, ", apart from the %zu missing", excused);
    buffer_add_char(out, '\n');
}
