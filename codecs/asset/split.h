/* Finds the definitions in a source. */
#pragma once

#include "codecs/asset/source.h"

/* Until they have their places in the source, definitions point at each other by number. */
struct found_definition {
    struct definition definition; /* It owns its id and its parent's key. */
    struct json_mark mark;
    size_t container;
    size_t first_child;
};

typedef LIST(struct found_definition) found_definition_list;

/* Breadth first, which puts the children of each side by side. The source has its text and its
 * outline, and no definitions yet. Past a limit, it returns the problem and has found nothing. */
struct problem *source_split(const struct source *source, const struct store_type *type,
                             struct text key, bool only_own, found_definition_list *found);
