/* The operators that stand between two values in a filter. */
#pragma once

#include "codecs/jsonpath/jsonpath.h"

/* Either value may be none, for a path that selects nothing. */
struct comparison {
    struct text left;
    struct text right;
    int64_t *steps;
};

struct relation {
    const char *spelling;
    bool (*holds)(struct comparison comparison);
    bool is_swapped;
    bool is_negated;
};

/* NULL if the dialect has none. */
const struct relation *relation_find(struct text spelling, enum jsonpath_dialect dialect);
bool relation_holds(const struct relation *relation, struct comparison comparison);

/* What a string holds: its own bytes, unless it has escapes and needs the empty `room`. */
struct text jsonpath_unescaped(struct text escaped, struct buffer *room);
/* In characters, elements or members. -1 for any other value. */
int64_t jsonpath_length(struct text value);
