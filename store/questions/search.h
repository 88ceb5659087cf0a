/* Finds assets by words of their address or by tag, a page at a time. It looks at every key, and
 * sorts only the page. */
#pragma once

#include "store/registry.h"

struct search_request {
    const struct store *store; /* NULL for all. */
    struct text words; /* Each must be part of the address, or one of its tags, in any case. */
    struct text tag;   /* Exact. These two may be none. */
    struct text after;
    size_t offset; /* From there. */
    size_t count;
    bool takes_failed;
};

/* In order of address, but a key that is just what was typed comes first, and those that are
 * generated come last. */
void search_write(struct buffer *json, const struct registry *registry,
                  const struct search_request *request);
