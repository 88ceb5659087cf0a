/* history and generations: what a running daemon's history keeps. */
#include "server/cli/answers.h"
#include "server/cli/asking.h"
#include "server/cli/changes_text.h"
#include "server/cli/forms.h"
#include "server/cli/output.h"
#include "server/cli/paging.h"

enum {
    USUAL_COUNT = 100
};

/* Returns whether the list was cut short. */
static bool write_more(struct buffer *out, struct text json)
{
    bool has_more = is_json_string(member(json, "cursor"));
    if (has_more)
        buffer_add_string(out, "There is more; raise --count to see it.\n");
    return has_more;
}

static void write_history(struct buffer *out, struct text json)
{
    write_changes(out, member(json, "changes"));
    if (!out->length)
        write_form(out, "No change is recorded from generation %complete_after to %recorded.\n",
                   json);
    else if (!write_more(out, json) && number_of(json, "complete_after") > 1)
        write_form(out,
                   "Changes up to generation %complete_after may be missing from the history.\n",
                   json);
}

static void write_difference(struct buffer *out, struct text json)
{
    struct text changes = member(json, "changes");
    write_changes(out, changes);
    if (write_more(out, json))
        return;
    write_count(out, (int64_t)json_count(changes), "change");
    write_form(out, " from generation %from to %to\n", json);
}

static void write_generations(struct buffer *out, struct text json)
{
    buffer_format(out, "%10s  %-24s  %7s  %7s  %6s  %s\n", "Generation", "Time", "Changes",
                  "Assets", "Errors", "Cause");
    for (struct json_cursor row = json_enter(member(json, "generations")); json_step(&row);) {
        int64_t generation = number_of(row.value, "generation");
        buffer_format(out, "%10lld  ", (long long)generation);
        write_form(out, "%time", row.value);
        buffer_format(out, "  %7lld  %7lld  %6lld  ", (long long)number_of(row.value, "changes"),
                      (long long)number_of(row.value, "assets"),
                      (long long)number_of(row.value, "errors"));
        write_form(out, "%cause", row.value);
        for (struct json_cursor name = json_enter(member(row.value, "names")); json_step(&name);) {
            buffer_add_string(out, "  ");
            buffer_add_printable(out, name.value);
        }
        buffer_add_string(out, generation == number_of(json, "served") ? "  (served)\n" : "\n");
    }
    write_more(out, json);
}

static enum exit_status print_list(const struct invocation *invocation,
                                   const struct paged_question *question, answer_writer *write)
{
    struct remote remote = { 0 };
    struct buffer json = { 0 };
    enum exit_status status = ask_for_list(&remote, invocation, question, &json);
    remote_close(&remote);
    return print_answer(invocation, status, &json, write);
}

enum exit_status run_history(struct invocation *invocation)
{
    char **operands = invocation->operands.items;
    size_t count = invocation->operands.count;
    bool is_diff = count && strcmp(operands[0], "diff") == 0;
    if (is_diff ? count != 3 : count > 1)
        return output_fail(EXIT_USAGE, "usage: assetd history [ADDRESS] | diff FROM TO");
    if (is_diff)
        return print_list(
            invocation,
            &(struct paged_question){ .words = { "GENERATION.DIFF", operands[1], operands[2] },
                                      .list = "changes" },
            write_difference);
    return print_list(invocation,
                      &(struct paged_question){ .words = { "HISTORY", count ? operands[0] : NULL },
                                                .list = "changes",
                                                .count = USUAL_COUNT },
                      write_history);
}

static void write_naming(struct buffer *out, struct text json)
{
    int64_t generation = number_of(json, "generation");
    int64_t former = number_of(json, "was");
    write_form(out,
               !generation ? "Generation %was is no longer named \"%name\".\n"
               : former && former != generation
                   ? "Generation %generation is named \"%name\", which %was was before.\n"
                   : "Generation %generation is named \"%name\".\n",
               json);
}

enum exit_status run_generations(struct invocation *invocation)
{
    char **operands = invocation->operands.items;
    size_t count = invocation->operands.count;
    if (!count)
        return print_list(invocation,
                          &(struct paged_question){ .words = { "GENERATION.LIST" },
                                                    .list = "generations",
                                                    .count = USUAL_COUNT },
                          write_generations);
    bool names = count > 1 && strcmp(operands[0], "name") == 0;
    bool unnames = count == 2 && strcmp(operands[0], "unname") == 0;
    if (!(names || unnames) || invocation->count || invocation->cursor)
        return output_fail(EXIT_USAGE, "usage: assetd generations [--count N] [--cursor CURSOR] | "
                                       "name [N] NAME | unname NAME");
    const char *words[] = { names ? "GENERATION.NAME" : "GENERATION.UNNAME", operands[1],
                            count > 2 ? operands[2] : NULL, NULL };
    struct buffer json = { 0 };
    enum exit_status status = ask_for_change(invocation, words, &json);
    return print_answer(invocation, status, &json, write_naming);
}
