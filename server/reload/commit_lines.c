#include "server/reload/commit_lines.h"

#include "server/report/summary.h"

static void list_rollback(string_list *lines, const struct hold *before, const struct hold *hold,
                          bool is_news)
{
    unsigned long long target = hold_rollback(hold);
    if (!target && hold_rollback(before))
        list_add(lines, xformat("the rollback to generation %llu has ended",
                                (unsigned long long)hold_rollback(before)));
    if (!target || !is_news)
        return;
    list_add(lines, xformat("warning: rolled back to generation %llu; no change goes live until "
                            "`assetd resume`",
                            target));
    if (hold->inexact_count)
        list_add(lines, xformat("warning: %zu of its values came out otherwise this time; `assetd "
                                "history diff %llu %llu` shows them",
                                hold->inexact_count, target,
                                (unsigned long long)hold->served->generation));
}

static void list_held(string_list *lines, const struct load *load, const struct hold *hold)
{
    struct buffer line = { 0 };
    buffer_format(&line, "warning: held %s: ", hold->id.digits);
    summary_write_held(&line, hold->changes);
    buffer_format(&line, "; %s", hold_reasons[hold->reason].explanation);
    list_add(lines, buffer_take(&line));
    summary_list_problems(lines, load->next.config, hold->changes);
}

void commit_lines_list(string_list *lines, const struct load *load, bool was_asked_for)
{
    const struct hold *before = load_hold_before(load);
    const struct hold *hold = load->next_hold;
    if (load->committed)
        summary_list_problems(lines, load->next.config, load->committed);
    list_rollback(lines, before, hold, load->recall.is_restored);
    bool was_held = hold_has_change(before);
    if (hold_has_change(hold) && (was_asked_for || !was_held || before->reason != hold->reason ||
                                  strcmp(before->id.digits, hold->id.digits) != 0))
        list_held(lines, load, hold);
    else if (was_held && !hold_has_change(hold) &&
             !(load->committed && load->committed->is_visible))
        list_add(lines, xstrdup("nothing is held any more, since the files give what is served"));
}
