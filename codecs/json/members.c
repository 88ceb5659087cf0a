#include "codecs/json/members.h"

#include "codecs/json/scan.h"

static int compare_names(const void *a, const void *b)
{
    return text_compare_by_length(((const struct json_entry *)a)->name,
                                  ((const struct json_entry *)b)->name);
}

static int compare_entries(const void *a, const void *b)
{
    int order = compare_names(a, b);
    return order ? order
                 : COMPARE(((const struct json_entry *)a)->value.data,
                           ((const struct json_entry *)b)->value.data);
}

struct json_members json_members_push(json_entry_list *list, struct text object)
{
    return json_members_push_outlined(list, NULL, object);
}

struct json_members json_members_push_outlined(json_entry_list *list, const json_outline *outline,
                                               struct text object)
{
    struct json_members members = { list, list->count, 0 };
    for (struct json_cursor member = json_enter(object); json_outline_step(outline, &member);
         members.count++)
        list_add(list, (struct json_entry){ member.name, member.value, false });
    if (members.count > 1)
        qsort(json_members_at(members, 0), members.count, sizeof *list->items, compare_entries);
    return members;
}

void json_members_pop(struct json_members members)
{
    members.list->count = members.first;
}

struct json_entry *json_members_at(struct json_members members, size_t number)
{
    return &members.list->items[members.first + number];
}

struct json_entry *json_members_find(struct json_members members, struct text name)
{
    if (!members.count)
        return NULL;
    return bsearch(&(struct json_entry){ .name = name }, json_members_at(members, 0), members.count,
                   sizeof(struct json_entry), compare_names);
}

struct text json_members_value(struct json_members members, struct text name)
{
    const struct json_entry *entry = json_members_find(members, name);
    return entry ? entry->value : NO_TEXT;
}
