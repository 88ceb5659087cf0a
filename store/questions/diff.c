#include "codecs/game/outline.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "store/questions/leaves.h"
#include "store/questions/questions.h"
#include "store/questions/report.h"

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
        leaves_compare(&steps, change->before->value, change->after->value, leaves_put_difference,
                       json);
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

static entry_list select_entries(const struct change_set *changes,
                                 bool (*belongs)(const struct change *change))
{
    entry_list entries = { 0 };
    list_each (change, &changes->all)
        if (belongs(change))
            list_add(&entries, change->is_removed ? change->before : change->after);
    return entries;
}

/* Takes over the list. */
static void put_addresses(struct buffer *json, const char *name, entry_list entries)
{
    json_open(json, name, '[');
    entries_put_addresses(json, &entries);
    buffer_add_char(json, ']');
    list_clear(&entries);
}

/* Under `partial` a missing parent is taken for the base game's, but not one that has just gone. */
static bool lost_ancestor(const struct change_set *changes, const struct entry *entry)
{
    for (const struct layer *layer = entry_base(entry); layer && layer->resolved.lacks_ancestor;) {
        const struct definition *definition = layer->definition;
        if (definition->parent_kind == PARENT_SUPER) {
            layer = entry_value_below(entry, layer);
            continue;
        }
        if (!definition->parent_key)
            return false;
        entry = registry_find_parent(changes->next, definition);
        if (!entry_is_defined(entry))
            return entry_is_defined(registry_find_parent(changes->before, definition)) &&
                   !outline_has_key(changes->next->rules->outline, definition->type,
                                    text_of(definition->parent_key));
        if (entry_base(entry) &&
            entry_base(entry)->resolved.chain_length >= layer->resolved.chain_length)
            return false;
        layer = entry_base(entry);
    }
    return false;
}

/* A daemon may keep its value, but a fresh start would not. */
static bool is_broken(const struct change_set *changes, const struct change *change)
{
    if (entry_has_failed_layer(change->after))
        return change_brings_failure(change);
    return lost_ancestor(changes, change->after);
}

/* Those that the game would not load, for want of a mod that they require. Under `partial`, one
 * that was never there says nothing of the change. */
static string_list find_broken_mods(const struct change_set *changes)
{
    const struct pack_order *before = changes->before->packs;
    string_list mods = { 0 };
    list_each (news, &changes->new_problems) {
        const struct problem *problem = *news;
        if (changes->next->rules->game_checks && problem->code == PROBLEM_PACK_MISSING &&
            (problem->severity == SEVERITY_ERROR ||
             pack_order_find(before, text_of(problem->wanted)) ||
             string_list_has(&before->also_present, problem->wanted)))
            list_add(&mods, xstrdup(problem->pack ? problem->pack : problem->file));
    }
    string_list_sort(&mods);
    return mods;
}

static bool comes_from(const struct entry *entry, const string_list *mods)
{
    return entry_base(entry) && string_list_has(mods, layer_pack(entry_base(entry)).data);
}

static void put_broken(struct buffer *json, const struct change_set *changes)
{
    string_list mods = find_broken_mods(changes);
    entry_list entries = { 0 };
    list_each (change, &changes->all)
        if (is_broken(changes, change) && !comes_from(change->after, &mods))
            list_add(&entries, change->is_removed ? change->before : change->after);
    for (size_t i = 0; mods.count && i < changes->next->rules->by_number.count; i++)
        table_each (const struct entry, entry, &changes->next->stores[i].entries)
            if (comes_from(entry, &mods))
                list_add(&entries, entry);
    if (mods.count)
        list_sort(&entries, item_compare);
    put_addresses(json, "broken", entries);
    if (mods.count)
        json_put_strings(json, "broken_mods", &mods);
    string_list_clear(&mods);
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
    put_addresses(json, "added", select_entries(changes, is_new));
    put_addresses(json, "removed", select_entries(changes, change_is_removal));
    put_changed(json, changes);
    put_broken(json, changes);
    report_some(&report, changes->next, changes->new_problems.items, changes->new_problems.count);
    report_write_json(json, "problems", &report);
    put_new_conflicts(json, changes);
    put_note(json, changes);
    buffer_add_char(json, '}');
    report_clear(&report);
}
