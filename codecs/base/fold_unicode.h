/* The part of folding that goes beyond ASCII. libassetd is built with it too, so it allocates
 * nothing and needs only utf8proc. */
#pragma once

#include "codecs/base/text.h"

enum {
    /* No key may be longer, so it does not matter how such a name folds. */
    LONGEST_UNICODE_NAME = 8192
};

/* In characters. A byte comes apart into two at most, and sorting them needs as many again. */
#define FOLD_UNICODE_ROOM(length) (4 * (length) + 1)

/* The folded name is in `room`. None for malformed UTF-8. */
struct text fold_unicode(struct text name, int32_t *room);
