#include "server/cli/drift_text.h"

#include "server/cli/forms.h"
#include "server/load/hold.h"

void write_hold_reason(struct buffer *out, struct text reason)
{
    for (enum hold_reason each = HOLD_MANUAL; each <= HOLD_HISTORY; each++)
        if (is_json_string(reason) &&
            text_equal(json_unquote(reason), text_of(hold_reasons[each].name)))
            buffer_format(out, ": %s", hold_reasons[each].explanation);
    buffer_add_string(out, ".\n");
}

void write_rollback(struct buffer *out, struct text answer)
{
    if (number_of(answer, "rolled_back_to"))
        write_form(out,
                   "Rolled back to generation %rolled_back_to. No change goes live until `assetd "
                   "resume`.\n",
                   answer);
}

static void write_stale(struct buffer *out, int64_t count, const char *noun, const char *rest)
{
    if (!count)
        return;
    buffer_add_string(out, "Stale: ");
    write_count(out, count, noun);
    buffer_add_string(out, rest);
}

void write_drift(struct buffer *out, struct text status)
{
    if (member_is(status, "commit", "clean"))
        buffer_add_string(out, "The gate is `clean`: a change that brings a new error is held.\n");
    if (member_is(status, "commit", "manual"))
        buffer_add_string(out,
                          "The gate is `manual`: every change is held until `assetd commit`.\n");
    write_rollback(out, status);
    if (is_set(status, "held")) {
        buffer_add_string(out, "A change is held");
        write_hold_reason(out, member(status, "held_reason"));
    }
    write_stale(out, number_of(status, "stale"), "asset", ", served with the last good value.\n");
    write_stale(out, number_of(status, "stale_packs"), "pack", ", served as last read.\n");
    if (member_is(status, "history", "failing"))
        write_form(out, "The history is failing: %history_error\n", status);
}
