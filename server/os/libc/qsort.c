/* glibc's qsort keeps equal items in their order, and never takes quadratic time. Windows' does
 * neither, and the same packs must give the same results on both. */
#include <stdlib.h>
#include <string.h>

static void merge_sort(char *items, size_t count, size_t size,
                       int (*compare)(const void *, const void *), char *spare)
{
    if (count < 2)
        return;
    char *right = items + count / 2 * size;
    const char *end = items + count * size;
    merge_sort(items, count / 2, size, compare, spare);
    merge_sort(right, count - count / 2, size, compare, spare);
    const char *left_end = spare + count / 2 * size;
    memcpy(spare, items, count / 2 * size);
    for (char *left = spare; left < left_end; items += size) {
        char **first = right < end && compare(left, right) > 0 ? &right : &left;
        memcpy(items, *first, size);
        *first += size;
    }
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): those are reserved.
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    char *spare = malloc(count / 2 * size + 1);
    if (!spare)
        abort();
    merge_sort(items, count, size, compare, spare);
    free(spare);
}
