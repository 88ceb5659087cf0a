#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "store/questions/leaves.h"
#include "store/questions/questions.h"
#include "store/questions/report.h"

static void put_difference(void *json, const path_steps *steps, struct text before,
                           struct text after)
{
    json_open(json, NULL, '{');
    leaves_put_field(json, steps);
    if (before.data)
        json_put_json(json, "before", before);
    if (after.data)
        json_put_json(json, "after", after);
    buffer_add_char(json, '}');
}

static void put_changed(struct buffer *json, const struct change_set *changes)
{
    path_steps steps = { 0 };
    json_open(json, "changed", '[');
    list_each (change, &changes->all) {
        if (!change->is_loaded || !change_was_served(change) ||
            text_equal(change->before->value, change->after->value))
            continue;
        char *address = entry_address(change->after);
        json_open(json, NULL, '{');
        json_put_string(json, "address", address);
        json_open(json, "fields", '[');
        leaves_compare(&steps, change->before->value, change->after->value, put_difference, json);
        buffer_add_string(json, "]}");
        free(address);
    }
    buffer_add_char(json, ']');
    list_clear(&steps);
}

static bool is_new(const struct change *change)
{
    return change->is_loaded && !change_was_served(change);
}

/* A running daemon may keep its value, but a restart would not. */
static bool is_broken(const struct change *change)
{
    return entry_has_failed_layer(change->after) &&
           !(change->before && entry_has_failed_layer(change->before));
}

static void put_addresses(struct buffer *json, const char *name, const struct change_set *changes,
                          bool (*belongs)(const struct change *change))
{
    entry_list entries = { 0 };
    list_each (change, &changes->all)
        if (belongs(change))
            list_add(&entries, change->is_removed ? change->before : change->after);
    json_open(json, name, '[');
    entries_put_addresses(json, &entries);
    buffer_add_char(json, ']');
    list_clear(&entries);
}

static void put_new_conflicts(struct buffer *json, const struct change_set *changes)
{
    entry_list old_entries = { 0 };
    entry_list new_entries = { 0 };
    list_each (change, &changes->all) {
        if (change->before)
            list_add(&old_entries, change->before);
        list_add(&new_entries, change->after);
    }
    struct buffer old = { 0 };
    struct buffer now = { 0 };
    struct table known = { 0 };
    buffer_add_char(&old, '[');
    put_conflicts(&old, changes->before, &old_entries);
    buffer_add_char(&old, ']');
    buffer_add_char(&now, '[');
    put_conflicts(&now, changes->next, &new_entries);
    buffer_add_char(&now, ']');
    for (struct json_cursor conflict = json_enter(buffer_text(&old)); json_step(&conflict);)
        table_add_name(&known, conflict.value);
    json_open(json, "conflicts", '[');
    for (struct json_cursor conflict = json_enter(buffer_text(&now)); json_step(&conflict);)
        if (!table_find(&known, conflict.value))
            json_put_json(json, NULL, conflict.value);
    buffer_add_char(json, ']');
    table_clear(&known);
    buffer_clear(&old);
    buffer_clear(&now);
    list_clear(&old_entries);
    list_clear(&new_entries);
}

/* Someone who tries a new version of a pack would otherwise read "0 removed" as "nothing lost". */
static void put_note(struct buffer *json, const struct change_set *changes)
{
    list_each (pack, &changes->next->packs->packs) {
        if (pack_order_find(changes->before->packs, (*pack)->item.name))
            continue;
        char *note = xformat(
            "\"%s\" replaces no pack and only lies on top, so what it lacks is not removed; "
            "to replace a pack, it needs the same name in its manifest",
            (*pack)->item.name.data);
        json_put_string(json, "note", note);
        free(note);
        return;
    }
}

void write_diff(struct buffer *json, const struct change_set *changes)
{
    struct report report = { 0 };
    buffer_add_char(json, '{');
    put_addresses(json, "added", changes, is_new);
    put_addresses(json, "removed", changes, change_is_removal);
    put_changed(json, changes);
    put_addresses(json, "broken", changes, is_broken);
    report_some(&report, changes->next, changes->new_problems.items, changes->new_problems.count);
    report_write_json(json, "problems", &report);
    put_new_conflicts(json, changes);
    put_note(json, changes);
    buffer_add_char(json, '}');
    report_clear(&report);
}
