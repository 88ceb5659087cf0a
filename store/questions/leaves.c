#include "store/questions/leaves.h"

#include "codecs/json/members.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"

static bool has_members(struct text value)
{
    return is_json_object(value) && value.length > 2;
}

static void compare_member(path_steps *steps, struct text name, struct text before,
                           struct text after, leaf_visitor *visit, void *context)
{
    list_add(steps, (struct path_step){ name, 0 });
    leaves_compare(steps, before, after, visit, context);
    steps->count--;
}

void leaves_compare(path_steps *steps, struct text before, struct text after, leaf_visitor *visit,
                    void *context)
{
    if (text_equal(before, after))
        return;
    bool are_objects =
        (!before.data || is_json_object(before)) && (!after.data || is_json_object(after));
    if (!are_objects || (!has_members(before) && !has_members(after))) {
        visit(context, steps, before, after);
        return;
    }
    json_entry_list entries = { 0 };
    struct json_members old = json_members_push(&entries, before);
    for (struct json_cursor member = json_enter(after); json_step(&member);) {
        struct json_entry *was = json_members_find(old, member.name);
        if (was)
            was->taken = true;
        compare_member(steps, member.name, was ? was->value : NO_TEXT, member.value, visit,
                       context);
    }
    for (struct json_cursor member = json_enter(before); json_step(&member);)
        if (!json_members_find(old, member.name)->taken)
            compare_member(steps, member.name, member.value, NO_TEXT, visit, context);
    list_clear(&entries);
}

void leaves_put_field(struct buffer *json, const path_steps *steps)
{
    struct buffer field = { 0 };
    json_steps_write(&field, steps);
    json_put_string(json, "field", buffer_string(&field));
    buffer_clear(&field);
}

void leaves_put_difference(void *json, const path_steps *steps, struct text before,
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

bool find_asked(const struct registry *registry, struct text address, const struct entry **entry,
                struct error *error)
{
    const struct store_type *type;
    struct text key;
    if (!asset_address_parse(registry->rules, address, &type, &key, error))
        return false;
    *entry = store_find(&registry->stores[type->number], key);
    return true;
}
