#include "codecs/json/members.h"

#include "codecs/json/scan.h"

enum {
    /* Up to so many are quicker to sort by insertion, and to search one by one. */
    FEW_MEMBERS = 24
};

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

/* They are in the order of their values, and equal names keep it. */
static void sort_few(struct json_entry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct json_entry entry = entries[i];
        size_t at = i;
        for (; at && compare_names(&entries[at - 1], &entry) > 0; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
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
    if (members.count > FEW_MEMBERS)
        qsort(json_members_at(members, 0), members.count, sizeof *list->items, compare_entries);
    else if (members.count)
        sort_few(json_members_at(members, 0), members.count);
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
    if (members.count > FEW_MEMBERS)
        return bsearch(&(struct json_entry){ .name = name }, json_members_at(members, 0),
                       members.count, sizeof(struct json_entry), compare_names);
    for (size_t i = 0; i < members.count; i++) {
        struct json_entry *entry = json_members_at(members, i);
        if (entry->name.length == name.length &&
            (!name.length || *entry->name.data == *name.data) && text_equal(entry->name, name))
            return entry;
    }
    return NULL;
}

struct text json_members_value(struct json_members members, struct text name)
{
    const struct json_entry *entry = json_members_find(members, name);
    return entry ? entry->value : NO_TEXT;
}
