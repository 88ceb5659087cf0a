#include "codecs/asset/tags.h"

#include "codecs/fields/trail.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"

/* A group or a value, each time that it is given. */
struct occurrence {
    struct text text;
    struct text values; /* Of a group. */
    size_t order;
    size_t first; /* The order of the first with this text. */
};

typedef LIST(struct occurrence) occurrence_list;

static void add_occurrence(occurrence_list *list, struct text text, struct text values)
{
    size_t order = list->count;
    list_add(list, (struct occurrence){ .text = text, .values = values, .order = order });
}

static int compare_content(const void *a, const void *b)
{
    const struct occurrence *left = a;
    const struct occurrence *right = b;
    int order = text_compare(left->text, right->text);
    return order ? order : COMPARE(left->order, right->order);
}

static int compare_appearance(const void *a, const void *b)
{
    const struct occurrence *left = a;
    const struct occurrence *right = b;
    int order = COMPARE(left->first, right->first);
    return order ? order : COMPARE(left->order, right->order);
}

/* Returns false for so many that sorting is quicker. */
static bool gather_few(occurrence_list *list)
{
    struct occurrence *items = list->items;
    for (size_t i = 0; list->count <= 8 && i < list->count; i++) {
        struct occurrence each = items[i];
        size_t at = i;
        while (at && !text_equal(items[at - 1].text, each.text))
            at--;
        each.first = at ? items[at - 1].first : each.order;
        at = at ? at : i;
        memmove(&items[at + 1], &items[at], (i - at) * sizeof each);
        items[at] = each;
    }
    return list->count <= 8;
}

/* Moves each repeat up to follow the first with its text. */
static void gather_repeats(occurrence_list *list)
{
    if (gather_few(list))
        return;
    list_sort(list, compare_content);
    list_each (each, list) {
        bool is_repeat = each != list->items && text_equal(each[-1].text, each->text);
        each->first = is_repeat ? each[-1].first : each->order;
    }
    list_sort(list, compare_appearance);
}

/* Empties the list. */
static void put_group(struct buffer *out, struct text name, occurrence_list *values)
{
    gather_repeats(values);
    json_put_escaped(out, name);
    buffer_add_char(out, '[');
    list_each (value, values)
        if (value->order == value->first)
            json_put_json(out, NULL, value->text);
    buffer_add_char(out, ']');
    values->count = 0;
}

void tags_unite(struct buffer *out, const struct text *sets, size_t count)
{
    occurrence_list groups = { 0 };
    occurrence_list values = { 0 };
    for (size_t i = 0; i < count; i++)
        for (struct json_cursor group = json_enter(sets[i]); group.in_object && json_step(&group);)
            if (!is_editor_member(group.name) &&
                (is_json_string(group.value) || is_json_array(group.value)))
                add_occurrence(&groups, group.name, group.value);
    gather_repeats(&groups);
    buffer_add_char(out, '{');
    list_each (group, &groups) {
        for (struct json_cursor value = json_enter_one_or_many(group->values); json_step(&value);)
            if (is_json_string(value.value))
                add_occurrence(&values, value.value, NO_TEXT);
        if (group + 1 == groups.items + groups.count || group[1].first != group->first)
            put_group(out, group->text, &values);
    }
    buffer_add_char(out, '}');
    list_clear(&groups);
    list_clear(&values);
}

struct text tags_find_malformed(struct text tags)
{
    if (!is_json_object(tags))
        return is_json_null(tags) ? NO_TEXT : tags;
    for (struct json_cursor group = json_enter(tags); json_step(&group);) {
        if (is_editor_member(group.name))
            continue;
        if (!is_json_array(group.value))
            return group.value;
        for (struct json_cursor value = json_enter(group.value); json_step(&value);)
            if (!is_json_string(value.value))
                return value.value;
    }
    return NO_TEXT;
}

struct text tags_of(struct text asset)
{
    return json_rare_member(asset, TEXT("\"Tags\":"));
}

struct text tags_find_oversized(struct text asset)
{
    struct text tags = tags_of(asset);
    for (struct json_cursor group = json_enter(tags);
         tags.length > LONG_TAG_GROUP_BYTES && json_step(&group);)
        if (group.name.length > LONG_TAG_GROUP_BYTES &&
            json_count(group.value) > MAX_VALUES_OF_LONG_TAG_GROUP)
            return group.name;
    return NO_TEXT;
}

void tags_each(struct text tags, void (*visit)(void *context, struct text tag), void *context)
{
    struct buffer tag = { 0 };
    for (struct json_cursor group = json_enter(tags); group.in_object && json_step(&group);) {
        tag.length = 0;
        json_unescape(&tag, group.name);
        visit(context, buffer_text(&tag));
        buffer_add_char(&tag, '=');
        size_t value_start = tag.length;
        for (struct json_cursor value = json_enter(group.value); json_step(&value);) {
            if (!is_json_string(value.value))
                continue;
            tag.length = value_start;
            json_unescape(&tag, json_unquote(value.value));
            visit(context, text_from(buffer_text(&tag), value_start));
            visit(context, buffer_text(&tag));
        }
    }
    buffer_clear(&tag);
}

struct tag_summary tag_summary_of(struct text asset, struct text tags)
{
    struct tag_summary summary = { .absent = UINT32_MAX };
    if (tags.data && tags.data - asset.data <= UINT16_MAX && tags.length <= UINT8_MAX &&
        !memchr(tags.data, '\\', tags.length)) {
        summary.start = (uint16_t)(tags.data - asset.data);
        summary.length = (uint8_t)tags.length;
    }
    return summary;
}

bool tag_summary_has(const struct tag_summary *summary, struct text asset, struct text tag)
{
    struct text tags = { asset.data + summary->start, summary->length };
    for (struct json_cursor group = json_enter(tags); group.in_object && json_step(&group);) {
        if (text_equal(group.name, tag))
            return true;
        size_t split = group.name.length;
        bool names_group = tag.length > split && tag.data[split] == '=' &&
                           text_equal((struct text){ tag.data, split }, group.name);
        for (struct json_cursor value = json_enter(group.value); json_step(&value);)
            if (is_json_string(value.value) &&
                (text_equal(json_unquote(value.value), tag) ||
                 (names_group && text_equal(json_unquote(value.value), text_from(tag, split + 1)))))
                return true;
    }
    return false;
}
