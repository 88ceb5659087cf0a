/* One generation as a live view holds it, with how it differs from the one that the game had. The
 * view's thread makes all of it, so a tick only swaps a pointer. */
#pragma once

#include "clients/c/handover.h"
#include "clients/c/live/contents.h"
#include "clients/c/live/document.h"

struct live_edition {
    struct parcel parcel;
    struct live_contents contents;
    enum assetd_origin origin;
    char cursor[LIVE_CURSOR_BYTES];
    uint64_t contact; /* The number of the contact with the daemon that brought it, or 0. */

    struct assetd_changes changes;
    const char **keys;                 /* Of all three lists. */
    struct live_difference difference; /* It keeps those alive. */
};

/* Here, `old` may be NULL, for no content. `edits` are sorted. */
struct live_edition *live_edition_new(const struct live_edition *old,
                                      const struct live_entries *edits, bool are_whole,
                                      struct assetd_error *error);
/* Fills in `changes` afresh. */
bool live_edition_compare(struct live_edition *edition, const struct live_edition *old,
                          struct assetd_error *error);

/* Empty for NULL. */
const struct live_contents *live_edition_contents(const struct live_edition *edition);
