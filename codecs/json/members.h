/* The members of objects as a list, for work that a cursor would make quadratic. */
#pragma once

#include "codecs/json/outline.h"

struct json_entry {
    struct text name;
    struct text value;
    bool taken;
};

typedef LIST(struct json_entry) json_entry_list;

/* The members of one object: a range of a list, so that nested objects can share the list. */
struct json_members {
    json_entry_list *list;
    size_t first;
    size_t count;
};

/* Adds the members to the end of `list`, sorted by name and then by position. */
struct json_members json_members_push(json_entry_list *list, struct text object);
struct json_members json_members_push_outlined(json_entry_list *list, const json_outline *outline,
                                               struct text object);
void json_members_pop(struct json_members members);

/* Borrowed until the list grows. */
struct json_entry *json_members_at(struct json_members members, size_t number);
struct json_entry *json_members_find(struct json_members members, struct text name);
/* None for a name that it lacks. */
struct text json_members_value(struct json_members members, struct text name);
