/* "Did you mean": the nearest of many names to a mistyped one.
 *
 *     struct suggestion nearest = { .wanted = TEXT("Stnoe") };
 *     suggestion_offer(&nearest, "Stone");     // And every other name; nearest.best is "Stone".
 *
 * The answer does not depend on the order of the offers. */
#pragma once

#include "codecs/base/buffer.h"

struct suggestion {
    struct text wanted;
    bool any_distance; /* Otherwise only names that a typo could explain are taken. */
    const char *best;  /* Borrowed from an offer. NULL while none is near. */
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *name);

/* Appends `; did you mean "Stone"?` if there is a name to suggest. */
void suggestion_append(const struct suggestion *suggestion, struct buffer *message);
