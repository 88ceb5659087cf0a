/* Typed growable arrays. A zeroed list is empty.
 *
 *     LIST(int) numbers = { 0 };
 *     list_add(&numbers, 7);
 *     list_each (number, &numbers)
 *         sum += *number;
 *     list_clear(&numbers);
 */
#pragma once

#include "codecs/base/heap.h"

#include <stdbool.h>

#define LIST(type)       \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

#define list_add(list, ...)                                                                      \
    ((list)->items =                                                                             \
         list_make_room((list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items), \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

/* The body must not add to the list. */
#define list_each(item, list)                              \
    for (__typeof__(&*(list)->items) item = (list)->items; \
         (list)->count && item != (list)->items + (list)->count; item++)

/* The others keep their order. */
#define list_remove(list, item)                 \
    do {                                        \
        size_t kept = 0;                        \
        list_each (other, list)                 \
            if (*other != (item))               \
                (list)->items[kept++] = *other; \
        (list)->count = kept;                   \
    } while (0)

#define list_drop_front(list, dropped)                        \
    do {                                                      \
        (list)->count -= (dropped);                           \
        if ((list)->count)                                    \
            memmove((list)->items, (list)->items + (dropped), \
                    (list)->count * sizeof *(list)->items);   \
    } while (0)

#define list_sort(list, compare)                                                             \
    ((list)->count > 1 ? qsort((list)->items, (list)->count, sizeof *(list)->items, compare) \
                       : (void)0)

#define list_clear(list) \
    (free((list)->items), (list)->items = NULL, (void)((list)->count = (list)->capacity = 0))

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline void *list_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (items && count < *capacity)
        return items;
    *capacity = *capacity ? *capacity * 2 : 4;
    return xrealloc(items, *capacity * item_size);
}

/* For lists of pointers, by their addresses, and for lists of strings, bytewise. */
int compare_pointers(const void *a, const void *b);
int compare_strings(const void *a, const void *b);

/* Owns its strings. */
typedef LIST(char *) string_list;

void string_list_append(string_list *list, const string_list *more);
/* Returns whether it was there. */
bool string_list_remove(string_list *list, const char *string);
bool string_list_has(const string_list *list, const char *string);
/* Bytewise, and drops repeats. */
void string_list_sort(string_list *list);
void string_list_clear(string_list *list);
