#include "packs/disk/folder.h"

#include <uv.h>

enum {
    PAUSE_MS = 2
};

int folder_open_in(const char *root, struct text path, bool creates, struct folder **out)
{
    struct folder *top;
    int failure = folder_open(root, &top);
    *out = NULL;
    if (!failure)
        failure = folder_open_below(top, path, creates, out);
    folder_close(top);
    return failure;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct folder_entry *)a)->name, ((const struct folder_entry *)b)->name);
}

void folder_listing_sort(folder_listing *listing)
{
    list_sort(listing, compare_entries);
}

int folder_list(const struct folder *folder, folder_listing *listing)
{
    int failure = folder_list_unsorted(folder, listing);
    folder_listing_sort(listing);
    return failure;
}

bool folder_listing_has(const folder_listing *listing, const char *name)
{
    return listing->count && bsearch(&(struct folder_entry){ .name = (char *)name }, listing->items,
                                     listing->count, sizeof *listing->items, compare_entries);
}

void folder_listing_clear(folder_listing *listing)
{
    list_each (entry, listing)
        free(entry->name);
    list_clear(listing);
}

bool file_comes_back(const struct folder *folder, const char *name, size_t grace_ms,
                     size_t *budget_ms)
{
    struct file_status status;
    if (folder_status(folder, &status) != 0)
        return false;
    int64_t age_ms = file_age_ms(&status);
    /* Counting pauses, and not reading the clock, bounds the wait even if the clock jumps. */
    for (int64_t waited = age_ms > 0 ? age_ms : 0;; waited += PAUSE_MS) {
        if (folder_child_status(folder, name, LINKS_NOT_FOLLOWED, &status) == 0)
            return true;
        if (waited >= (int64_t)grace_ms || *budget_ms < PAUSE_MS)
            return false;
        uv_sleep(PAUSE_MS);
        *budget_ms -= PAUSE_MS;
    }
}
