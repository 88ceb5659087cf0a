#include "codecs/json/outline.h"

enum {
    SHORTEST_PART = 256,
    SHORTEST_DEEP_VALUE = 1024,
    LEAST_DEEP_LEVELS = 10,
};

void json_outline_fill(json_outline *outline, struct text value)
{
    LIST(size_t) open = { 0 };
    for (const char *at = value.data, *after; at < text_end(value); at = after) {
        after = json_token_end(at, text_end(value));
        if (*at == '{' || *at == '[') {
            list_add(&open, outline->count);
            list_add(outline, text_between(at, after));
        } else if (open.count && (*at == '}' || *at == ']')) {
            struct text *part = &outline->items[open.items[--open.count]];
            *part = text_between(part->data, after);
            /* A short one is the last, since all that it holds was shorter. */
            outline->count -= part->length < SHORTEST_PART;
        } else if (after - at >= SHORTEST_PART) {
            list_add(outline, text_between(at, after));
        }
    }
    list_clear(&open);
}

/* Brackets in strings count too, which at worst costs or saves an outline. */
static bool seems_deep(struct text value)
{
    int64_t depth = 0;
    for (size_t i = 0; i < value.length && depth < LEAST_DEEP_LEVELS; i++) {
        char c = value.data[i];
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    }
    return depth >= LEAST_DEEP_LEVELS;
}

json_outline json_outline_if_deep(struct text value)
{
    json_outline outline = { 0 };
    if (value.length >= SHORTEST_DEEP_VALUE && seems_deep(value))
        json_outline_fill(&outline, value);
    return outline;
}

static int compare_starts(const void *a, const void *b)
{
    return COMPARE(((const struct text *)a)->data, ((const struct text *)b)->data);
}

bool json_outline_leap(const json_outline *outline, struct json_cursor *cursor)
{
    if (cursor->rest.length < SHORTEST_PART)
        return false;
    const char *end = text_end(cursor->rest);
    const char *colon = cursor->in_object ? json_token_end(cursor->rest.data, end) : NULL;
    struct text start = { colon ? colon + 1 : cursor->rest.data, 1 };
    if (!is_json_object(start) && !is_json_array(start) && !is_json_string(start))
        return false;
    const struct text *part =
        bsearch(&start, outline->items, outline->count, sizeof *part, compare_starts);
    if (!part)
        return false;
    if (colon)
        cursor->name = json_unquote(text_between(cursor->rest.data, colon));
    cursor->value = *part;
    cursor->rest = text_between(text_end(*part) + (text_end(*part) < end), end);
    return true;
}

struct text json_outline_member(const json_outline *outline, struct text object, struct text name)
{
    struct json_cursor member = json_enter(object);
    while (member.in_object && json_outline_step(outline, &member))
        if (text_equal(member.name, name))
            return member.value;
    return NO_TEXT;
}
