#include "clients/c/live/entry.h"

#include "clients/c/name.h"

#include <stdlib.h>

static struct live_entry *entry_new(struct text key, struct text name, struct text json)
{
    struct live_entry *entry = malloc(sizeof *entry + key.length + name.length + json.length + 3);
    if (!entry)
        return NULL;
    char *name_room = text_place(entry->key, key);
    char *json_room = text_place(name_room, name);
    text_place(json_room, json);
    entry->users = 1;
    entry->name = name_room;
    entry->json = (struct text){ json.data ? json_room : NULL, json.length };
    return entry;
}

struct live_entry *live_entry_ref(struct live_entry *entry)
{
    entry->users++;
    return entry;
}

void live_entry_unref(struct live_entry *entry)
{
    if (entry && !--entry->users)
        free(entry);
}

bool live_entry_equal(const struct live_entry *a, const struct live_entry *b)
{
    return a == b || (text_equal(a->json, b->json) && strcmp(a->key, b->key) == 0);
}

bool live_entries_add(struct live_entries *entries, struct live_entry *entry)
{
    if (entries->count == entries->capacity) {
        size_t capacity = 2 * entries->capacity + 8;
        struct live_entry **items = reallocarray(entries->items, capacity, sizeof *items);
        if (!items)
            return false;
        entries->items = items;
        entries->capacity = capacity;
    }
    entries->items[entries->count++] = live_entry_ref(entry);
    return true;
}

bool live_entries_add_new(struct live_entries *entries, struct text key, struct text json)
{
    struct folded_name name;
    name_init(&name);
    struct live_entry *entry =
        name_add_folded(&name, key) ? entry_new(key, name_text(&name), json) : NULL;
    bool ok = entry && live_entries_add(entries, entry);
    live_entry_unref(entry);
    name_clear(&name);
    return ok;
}

static bool is_ascending(const struct live_entries *entries)
{
    for (size_t i = 1; i < entries->count; i++)
        if (live_entry_order(entries->items[i - 1], entries->items[i]) >= 0)
            return false;
    return true;
}

static int compare(const void *a, const void *b)
{
    return live_entry_order(*(struct live_entry *const *)a, *(struct live_entry *const *)b);
}

bool live_entries_sort(struct live_entries *entries)
{
    if (is_ascending(entries))
        return true;
    qsort(entries->items, entries->count, sizeof *entries->items, compare);
    return is_ascending(entries);
}

void live_entries_clear(struct live_entries *entries)
{
    for (size_t i = 0; i < entries->count; i++)
        live_entry_unref(entries->items[i]);
    free(entries->items);
    *entries = (struct live_entries){ 0 };
}
