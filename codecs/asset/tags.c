#include "codecs/asset/tags.h"

#include "codecs/fields/trail.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"

/* Each group has a pair without a value, which keeps an empty group and sorts first. */
struct pair {
    struct text group;
    struct text value;
    size_t order;
    size_t group_order;
};

typedef LIST(struct pair) pair_list;

static void add_pair(pair_list *pairs, struct text group, struct text value)
{
    size_t order = pairs->count;
    list_add(pairs, (struct pair){ group, value, order, 0 });
}

static void collect(pair_list *pairs, struct text tags)
{
    for (struct json_cursor group = json_enter(tags); group.in_object && json_step(&group);) {
        if (is_editor_member(group.name))
            continue;
        if (is_json_string(group.value)) {
            add_pair(pairs, group.name, NO_TEXT);
            add_pair(pairs, group.name, group.value);
        } else if (is_json_array(group.value)) {
            add_pair(pairs, group.name, NO_TEXT);
            for (struct json_cursor value = json_enter(group.value); json_step(&value);)
                if (is_json_string(value.value))
                    add_pair(pairs, group.name, value.value);
        }
    }
}

static int compare_content(const void *a, const void *b)
{
    const struct pair *left = a;
    const struct pair *right = b;
    int order = text_compare(left->group, right->group);
    if (!order)
        order = text_compare(left->value, right->value);
    return order ? order : COMPARE(left->order, right->order);
}

static int compare_appearance(const void *a, const void *b)
{
    const struct pair *left = a;
    const struct pair *right = b;
    int order = COMPARE(left->group_order, right->group_order);
    return order ? order : COMPARE(left->order, right->order);
}

static void drop_repeats(pair_list *pairs)
{
    list_sort(pairs, compare_content);
    size_t kept = 0;
    list_each (pair, pairs) {
        const struct pair *last = kept ? &pairs->items[kept - 1] : NULL;
        bool same_group = last && text_equal(last->group, pair->group);
        if (same_group && text_equal(last->value, pair->value))
            continue;
        pair->group_order = same_group ? last->group_order : pair->order;
        pairs->items[kept++] = *pair;
    }
    pairs->count = kept;
    list_sort(pairs, compare_appearance);
}

void tags_unite(struct buffer *out, const struct text *sets, size_t count)
{
    pair_list pairs = { 0 };
    for (size_t i = 0; i < count; i++)
        collect(&pairs, sets[i]);
    drop_repeats(&pairs);
    buffer_add_char(out, '{');
    list_each (pair, &pairs) {
        if (pair->value.data) {
            json_put_json(out, NULL, pair->value);
            continue;
        }
        if (pair != pairs.items)
            buffer_add_char(out, ']');
        json_put_escaped(out, pair->group);
        buffer_add_char(out, '[');
    }
    buffer_add_string(out, pairs.count ? "]}" : "}");
    list_clear(&pairs);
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

struct text tags_find_oversized(struct text asset)
{
    struct text tags = json_rare_member(asset, TEXT("\"Tags\":"));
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
