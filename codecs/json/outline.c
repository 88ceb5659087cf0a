#include "codecs/json/outline.h"

enum {
    SHORTEST_PART = 256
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

static int compare_starts(const void *a, const void *b)
{
    return COMPARE(((const struct text *)a)->data, ((const struct text *)b)->data);
}

bool json_outline_step(const json_outline *outline, struct json_cursor *cursor)
{
    if (!outline || !outline->count || !cursor->in_object || cursor->rest.length < SHORTEST_PART)
        return json_step(cursor);
    const char *end = text_end(cursor->rest);
    const char *colon = json_token_end(cursor->rest.data, end);
    const struct text *part = bsearch(&(struct text){ colon + 1 }, outline->items, outline->count,
                                      sizeof *part, compare_starts);
    if (!part)
        return json_step(cursor);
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
