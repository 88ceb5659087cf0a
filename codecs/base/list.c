#include "codecs/base/list.h"

#include <stdint.h>
#include <string.h>

bool string_list_has(const string_list *list, const char *string)
{
    list_each (item, list)
        if (strcmp(*item, string) == 0)
            return true;
    return false;
}

void string_list_append(string_list *list, const string_list *more)
{
    list_each (string, more)
        list_add(list, xstrdup(*string));
}

bool string_list_remove(string_list *list, const char *string)
{
    size_t kept = 0;
    list_each (item, list) {
        if (strcmp(*item, string) == 0)
            free(*item);
        else
            list->items[kept++] = *item;
    }
    bool was_there = kept < list->count;
    list->count = kept;
    return was_there;
}

int compare_pointers(const void *a, const void *b)
{
    return COMPARE((uintptr_t) * (void *const *)a, (uintptr_t) * (void *const *)b);
}

int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void string_list_sort(string_list *list)
{
    list_sort(list, compare_strings);
    size_t kept = 0;
    list_each (item, list) {
        if (kept && strcmp(list->items[kept - 1], *item) == 0)
            free(*item);
        else
            list->items[kept++] = *item;
    }
    list->count = kept;
}

void string_list_clear(string_list *list)
{
    list_each (item, list)
        free(*item);
    list_clear(list);
}
