#include "server/cli/changes_text.h"

#include "server/cli/forms.h"

static void write_change(struct buffer *out, struct text change)
{
    write_form(out,
               member_is(change, "change", "added")     ? "+ %address"
               : member_is(change, "change", "removed") ? "- %address"
                                                        : "~ %address",
               change);
    if (member(change, "cause").length > sizeof "\"\"" - 1)
        write_form(out,
                   member_is(change, "cause_kind", "parent") ? "  (inherited from %cause)"
                                                             : "  (%cause)",
                   change);
    buffer_add_char(out, '\n');
    write_changed_fields(out, change);
    if (member(change, "fields_left_out").data)
        buffer_add_string(out, member_is(change, "fields_left_out", "too-large")
                                   ? "    (too large to show)\n"
                                   : "    (the history does not have the fields)\n");
}

void write_changes(struct buffer *out, struct text changes)
{
    int64_t generation = 0;
    for (struct json_cursor change = json_enter(changes); json_step(&change);) {
        if (number_of(change.value, "generation") != generation)
            write_form(out,
                       generation ? "\nGeneration %generation, %time\n"
                                  : "Generation %generation, %time\n",
                       change.value);
        generation = number_of(change.value, "generation");
        write_change(out, change.value);
    }
}
