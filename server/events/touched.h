/* All that reads differently after a commit, and that a client may have cached: values by key and
 * by index, and the sets of tags. It is laid out off the loop, so that a client's part is found by
 * a binary search and sent as one copy. */
#pragma once

#include "store/build/change_set.h"

struct touched {
    struct shared shared;
    size_t count;
    struct text *canonical; /* Sorted, and as address_write_canonical has them. */
    struct text *folded;    /* Sorted. A range is a run of these. */
    /* As the daemon spells each of `folded`, as a bulk string. Each is followed by the next. */
    struct text *spellings;
    struct buffer bytes;
};

struct touched_range {
    size_t first;
    size_t end;
};

struct touched *touched_new(const struct change_set *changes);
bool touched_has(const struct touched *touched, struct text canonical);
/* Those that start with a folded prefix. */
struct touched_range touched_under(const struct touched *touched, struct text prefix);
