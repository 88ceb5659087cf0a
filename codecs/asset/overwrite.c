#include "codecs/asset/overwrite.h"

#include "codecs/asset/operators.h"
#include "codecs/base/table.h"
#include "codecs/json/members.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"

#define UNTOUCHED TEXT("{}")
#define PRIORITY "$Priority"

/* An object with more members is written whole. */
enum {
    MAX_MEMBERS_COMPARED = 1000
};

static void write_literal(struct buffer *out, struct text value)
{
    bool is_plain =
        is_json_string(value) || (!is_json_null(value) && !text_contains(value, TEXT("{")));
    if (!is_plain) {
        buffer_add_char(out, '{');
        json_put_escaped(out, PATCH_EXACT);
    }
    buffer_add(out, value);
    if (!is_plain)
        buffer_add_char(out, '}');
}

static bool is_literal(struct text patch)
{
    return !is_json_object(patch) || json_member(patch, PATCH_EXACT).data;
}

static bool means_only_itself(struct text name)
{
    return name.data && !text_starts_with(name, TEXT("$")) && !text_starts_with(name, TEXT("#")) &&
           !text_ends_with(name, TEXT("#")) && patch_take_operator(&name) == PATCH_SET;
}

static void open_by_position(struct buffer *out, struct text name)
{
    json_put(out, NULL);
    buffer_format(out, "\"%.*s~\":[", (int)name.length, name.data);
}

static bool has_plain_members(struct text value)
{
    size_t count = 0;
    for (struct json_cursor member = json_enter(value); json_step(&member);)
        if (!means_only_itself(member.name) || ++count > MAX_MEMBERS_COMPARED)
            return false;
    return is_json_object(value);
}

static void write_difference(struct buffer *out, struct text old, struct text value)
{
    if (!has_plain_members(old) || !has_plain_members(value)) {
        write_literal(out, value);
        return;
    }
    json_entry_list entries = { 0 };
    struct json_members old_members = json_members_push(&entries, old);
    struct json_members new_members = json_members_push(&entries, value);
    buffer_add_char(out, '{');
    for (struct json_cursor member = json_enter(value); json_step(&member);) {
        struct text before = json_members_value(old_members, member.name);
        if (text_equal(before, member.value))
            continue;
        json_put_escaped(out, member.name);
        write_difference(out, before, member.value);
    }
    for (struct json_cursor member = json_enter(old); json_step(&member);) {
        if (json_members_find(new_members, member.name))
            continue;
        json_put_escaped(out, member.name);
        buffer_add_string(out, "null");
    }
    buffer_add_char(out, '}');
    list_clear(&entries);
}

static void make(struct buffer *out, const struct path_step *step, size_t count, struct text value,
                 struct text old)
{
    if (!count) {
        write_difference(out, old, value);
        return;
    }
    if (!means_only_itself(step->name)) {
        write_literal(out, value);
        return;
    }
    value = json_follow_step(value, *step);
    buffer_add_char(out, '{');
    if (count > 1 && !step[1].name.data) {
        open_by_position(out, step->name);
        for (size_t i = 0; i < step[1].index; i++)
            json_put_json(out, NULL, UNTOUCHED);
        json_put(out, NULL);
        make(out, step + 2, count - 2, json_follow_step(value, step[1]), old);
        buffer_add_char(out, ']');
    } else {
        json_put_escaped(out, step->name);
        make(out, step + 1, count - 1, value, old);
    }
    buffer_add_char(out, '}');
}

void overwrite_make(struct buffer *out, const path_steps *steps, struct text value, struct text old)
{
    make(out, steps->items, steps->count, value, old);
}

/* A member of a patch. Its name is without the operator. */
struct change {
    struct text name;
    enum patch_operator operation;
    struct text value;
    struct text whole; /* As it is written, with its name. */
};

static struct change change_at(const struct json_cursor *member)
{
    struct change change = { member->name, .value = member->value,
                             .whole = text_between(json_quoted_name(member->name).data,
                                                   text_end(member->value)) };
    change.operation = patch_take_operator(&change.name);
    return change;
}

struct named_change {
    struct item item;
    struct change change;
};

/* By name. Of several for one name, the first counts. */
static struct table index_changes(struct text patch)
{
    struct table changes = { 0 };
    for (struct json_cursor member = json_enter(patch); json_step(&member);) {
        struct change change = change_at(&member);
        if (table_find(&changes, change.name))
            continue;
        struct named_change *named = item_new(sizeof *named, change.name, NULL);
        named->change = change;
        table_adopt(&changes, named);
    }
    return changes;
}

static struct change find_change(const struct table *changes, struct text name)
{
    const struct named_change *named = table_find(changes, name);
    return named ? named->change : (struct change){ 0 };
}

static void combine(struct buffer *out, struct text older, struct text newer, struct text value);

static struct text next_or(struct json_cursor *cursor, struct text fallback)
{
    return json_step(cursor) ? cursor->value : fallback;
}

static void combine_elements(struct buffer *out, struct text older, struct text newer,
                             struct text value)
{
    struct json_cursor cursors[] = { json_enter(older), json_enter(newer), json_enter(value) };
    size_t count = json_count(older) > json_count(newer) ? json_count(older) : json_count(newer);
    while (count--) {
        struct text old_element = next_or(&cursors[0], UNTOUCHED);
        struct text new_element = next_or(&cursors[1], UNTOUCHED);
        json_put(out, NULL);
        combine(out, old_element, new_element, next_or(&cursors[2], NO_TEXT));
    }
}

static void combine_changes(struct buffer *out, struct change older, struct change newer,
                            struct text value)
{
    if (!newer.value.data || !value.data) {
        json_put_json(out, NULL, newer.value.data ? newer.whole : older.whole);
    } else if (older.operation == PATCH_BY_POSITION && newer.operation == PATCH_BY_POSITION) {
        open_by_position(out, newer.name);
        combine_elements(out, older.value, newer.value, value);
        buffer_add_char(out, ']');
    } else {
        json_put_escaped(out, newer.name);
        if (older.operation == PATCH_SET && newer.operation == PATCH_SET)
            combine(out, older.value, newer.value, value);
        else
            write_literal(out, value);
    }
}

static void combine(struct buffer *out, struct text older, struct text newer, struct text value)
{
    if (text_equal(newer, UNTOUCHED)) {
        buffer_add(out, older);
        return;
    }
    if (is_literal(newer) || !value.data) {
        buffer_add(out, newer);
        return;
    }
    if (is_literal(older)) {
        write_literal(out, value);
        return;
    }
    struct table old_changes = index_changes(older);
    struct table new_changes = index_changes(newer);
    json_entry_list entries = { 0 };
    struct json_members members =
        json_members_push(&entries, is_json_object(value) ? value : NO_TEXT);
    buffer_add_char(out, '{');
    for (struct json_cursor member = json_enter(older); json_step(&member);) {
        struct change change = change_at(&member);
        combine_changes(out, change, find_change(&new_changes, change.name),
                        json_members_value(members, change.name));
    }
    for (struct json_cursor member = json_enter(newer); json_step(&member);)
        if (!find_change(&old_changes, change_at(&member).name).value.data)
            json_put_json(out, NULL, change_at(&member).whole);
    buffer_add_char(out, '}');
    table_clear(&old_changes);
    table_clear(&new_changes);
    list_clear(&entries);
}

void overwrite_combine(struct buffer *out, struct text older, struct text newer, struct text value,
                       int64_t priority)
{
    struct buffer both = { 0 };
    combine(&both, older.data ? older : UNTOUCHED, newer, value);
    buffer_add_char(out, '{');
    json_put_integer(out, PRIORITY, priority);
    for (struct json_cursor member = json_enter(buffer_text(&both)); json_step(&member);)
        if (!text_equal(member.name, TEXT(PRIORITY)))
            json_put_json(out, NULL, change_at(&member).whole);
    buffer_add_char(out, '}');
    buffer_clear(&both);
}
