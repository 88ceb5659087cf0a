#include "server/cli/answers.h"

#include "codecs/json/scan.h"
#include "server/cli/conflict_pairs.h"
#include "server/cli/forms.h"

enum {
    FEW_CONFLICTS = 5,
};

static void write_place(struct buffer *out, struct text place)
{
    if (!is_json_string(member(place, "file")))
        write_form(out, "%pack", place);
    else
        write_form(out, member(place, "line").data ? "%file:%line (%pack)" : "%file (%pack)",
                   place);
}

static void write_origin(struct buffer *out, struct text origin)
{
    write_place(out, origin);
    if (text_equal(member(origin, "via"), TEXT("\"parent\"")))
        write_form(out, ", inherited from %address", origin);
    else if (!text_equal(member(origin, "via"), TEXT("\"own\"")))
        write_form(out, ", %via", origin);
    buffer_add_char(out, '\n');
}

static void write_setter(struct buffer *out, struct text field)
{
    struct text origin = member(field, "set_by");
    if (member_is(origin, "via", "default")) {
        buffer_add_string(out, "      the schema's default\n");
        return;
    }
    buffer_add_string(out, "      set in ");
    write_origin(out, origin);
    write_each(out, "      with the schema's default for ", member(field, "defaults"));
}

void write_explanation(struct buffer *out, struct text json)
{
    write_form(out, "%address", json);
    buffer_format(out, "%s%s\n", is_set(json, "stale") ? " (stale)" : "",
                  is_set(json, "incomplete") ? " (incomplete)" : "");
    for (struct json_cursor field = json_enter(member(json, "fields")); json_step(&field);) {
        write_form(out, "  %field = =value\n", field.value);
        write_setter(out, field.value);
        for (struct json_cursor old = json_enter(member(field.value, "replaced"));
             json_step(&old);) {
            write_form(out, "      over =value in ", old.value);
            write_origin(out, old.value);
        }
    }
    if (is_set(json, "truncated"))
        buffer_add_string(out, "  and more; give a path to see a part\n");
}

static void write_side(struct buffer *out, const char *label, struct text side, struct text other)
{
    buffer_add_string(out, label);
    write_value_against(out, member(side, "value"), member(other, "value"));
    buffer_add_string(out, " in ");
    write_place(out, side);
    buffer_add_char(out, '\n');
}

static void write_conflict_list(struct buffer *out, struct text conflicts)
{
    for (struct json_cursor conflict = json_enter(conflicts); json_step(&conflict);) {
        struct text lost = member(conflict.value, "lost");
        struct text winner = member(conflict.value, "winner");
        if (is_set(conflict.value, "whole_file")) {
            write_form(out, "%address\n", conflict.value);
            write_form(out, "    lost: the whole of %file (%pack)\n", lost);
            write_form(out, "    to:   the whole of %file (%pack)\n", winner);
        } else {
            write_form(out, "%address %field\n", conflict.value);
            write_side(out, "    lost: ", lost, winner);
            write_side(out, "    to:   ", winner, lost);
            if (member(conflict.value, "served_as").data)
                write_form(out, "    but it is still served as %served_as\n", conflict.value);
        }
    }
}

void write_conflicts(struct buffer *out, struct text json)
{
    write_conflict_list(out, json);
    if (!out->length)
        buffer_add_string(out, "No pack's edit is lost.\n");
}

void write_chosen_conflicts(struct buffer *out, struct text json)
{
    write_conflict_list(out, json);
    if (!out->length)
        buffer_add_string(out, "No edit is lost between those packs.\n");
}

/* One needs no summary, and a few need no second command. */
void write_conflict_summary(struct buffer *out, struct text json)
{
    size_t count = json_count(json);
    if (count > 1) {
        write_conflict_pairs(out, json);
        buffer_add_char(out, '\n');
    }
    if (count <= FEW_CONFLICTS)
        write_conflicts(out, json);
    else
        buffer_format(out,
                      "%zu edits are lost. Add --between PACK,PACK to list those of one pair, or "
                      "--verbose for all.\n",
                      count);
}

void write_edges(struct buffer *out, struct text json)
{
    for (struct json_cursor edge = json_enter(json); json_step(&edge);) {
        write_form(out,
                   is_set(edge.value, "missing") ? "%kind %address (missing), in "
                                                 : "%kind %address, in ",
                   edge.value);
        write_place(out, edge.value);
        buffer_add_char(out, '\n');
    }
    if (!out->length)
        buffer_add_string(out, "Nothing.\n");
}

void write_audit(struct buffer *out, struct text json)
{
    for (struct json_cursor store = json_enter(json); json_step(&store);) {
        write_form(out, "%store\n", store.value);
        for (struct json_cursor need = json_enter(member(store.value, "missing"));
             json_step(&need);) {
            write_form(out, "    lacks %store in loads_after, for =fields", need.value);
            buffer_format(
                out, "%s%s\n", is_set(need.value, "only_warns") ? "; those only warn" : "",
                is_set(need.value, "would_cycle") ? "; adding it would make a cycle" : "");
        }
        for (struct json_cursor unused = json_enter(member(store.value, "unused"));
             json_step(&unused);) {
            buffer_add_string(out, "    loads after ");
            write_plain(out, unused.value);
            buffer_add_string(out, ", which no field uses\n");
        }
    }
    if (!out->length)
        buffer_add_string(out, "The load order matches the fields.\n");
}

static size_t write_addresses(struct buffer *out, const char *mark, struct text addresses)
{
    write_each(out, mark, addresses);
    return json_count(addresses);
}

void write_differences(struct buffer *out, struct text json)
{
    size_t added = write_addresses(out, "+ ", member(json, "added"));
    size_t removed = write_addresses(out, "- ", member(json, "removed"));
    size_t changed = 0;
    for (struct json_cursor asset = json_enter(member(json, "changed")); json_step(&asset);
         changed++) {
        write_form(out, "~ %address\n", asset.value);
        write_changed_fields(out, asset.value);
    }
    size_t broken = write_addresses(out, "! ", member(json, "broken"));
    broken += write_addresses(out, "! the mod ", member(json, "broken_mods"));
    for (struct json_cursor problem = json_enter(member(json, "problems")); json_step(&problem);) {
        if (is_set(problem.value, "excused"))
            continue;
        write_place(out, problem.value);
        write_form(out, ": %severity: %message [%code]\n", problem.value);
    }
    write_conflict_list(out, member(json, "conflicts"));
    if (member(json, "note").data)
        write_form(out, "note: %note\n", json);
    buffer_format(out, "%zu added, %zu removed, %zu changed, %zu broken\n", added, removed, changed,
                  broken);
}
