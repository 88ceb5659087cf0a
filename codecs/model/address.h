/* Store:Key, Store#12 and Store@tag are split at the first of those marks. */
#pragma once

#include "codecs/base/text.h"

struct address_parts {
    struct text store;
    char mark; /* NUL if there is none. */
    struct text rest;
};

static inline struct address_parts address_split(struct text address)
{
    for (size_t i = 0; i < address.length; i++) {
        char c = address.data[i];
        if (c == ':' || c == '#' || c == '@')
            return (struct address_parts){ { address.data, i }, c, text_from(address, i + 1) };
    }
    return (struct address_parts){ address, '\0', NO_TEXT };
}
