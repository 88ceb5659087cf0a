#include "clients/c/live/edition.h"

#include "clients/c/failure.h"

#include <stdlib.h>

const struct live_contents *live_edition_contents(const struct live_edition *edition)
{
    static const struct live_contents none;
    return edition ? &edition->contents : &none;
}

static void forget_changes(struct live_edition *edition)
{
    live_difference_clear(&edition->difference);
    free(edition->keys);
    edition->keys = NULL;
}

static void free_edition(struct parcel *parcel)
{
    struct live_edition *edition = (struct live_edition *)parcel;
    forget_changes(edition);
    live_contents_clear(&edition->contents);
    free(edition);
}

struct live_edition *live_edition_new(const struct live_edition *old,
                                      const struct live_entries *edits, bool are_whole,
                                      struct assetd_error *error)
{
    struct live_edition *edition = allocated(calloc(1, sizeof *edition), error);
    if (!edition)
        return NULL;
    edition->parcel.free = free_edition;
    if (live_contents_merge(&edition->contents, live_edition_contents(old), edits, are_whole))
        return edition;
    free_edition(&edition->parcel);
    return allocated(NULL, error);
}

/* Returns the room that is left. */
static const char **list_keys(struct assetd_keys *out, const struct live_entries *entries,
                              const char **room)
{
    *out = (struct assetd_keys){ .keys = room, .count = entries->count };
    for (size_t i = 0; i < entries->count; i++)
        *room++ = entries->items[i]->key;
    return room;
}

bool live_edition_compare(struct live_edition *edition, const struct live_edition *old,
                          struct assetd_error *error)
{
    struct live_difference *difference = &edition->difference;
    forget_changes(edition);
    if (!live_contents_compare(difference, live_edition_contents(old), &edition->contents))
        return allocated(NULL, error);
    size_t count = difference->added.count + difference->changed.count + difference->removed.count;
    const char **room = edition->keys = allocated(calloc(count + 1, sizeof *room), error);
    if (!room)
        return false;
    room = list_keys(&edition->changes.added, &difference->added, room);
    room = list_keys(&edition->changes.changed, &difference->changed, room);
    list_keys(&edition->changes.removed, &difference->removed, room);
    return true;
}
