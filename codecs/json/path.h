/* What needs no compiling of a client's path. codecs/jsonpath/path.h has the rest. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/json/steps.h"

typedef LIST(struct text) text_list;

/* `$.A.B[0]` selects any number of values. `.A.B[0]` and `A.B[0]` are RedisJSON's older form, which
 * names one. */
static inline bool json_path_is_legacy(struct text path)
{
    return !path.length || path.data[0] != '$';
}

/* The quick way for a plain path, which has only ASCII names and indexes: `$.Drops[0].Item`. Sets
 * `match`, to none if there is nothing there. False for any other path. */
bool json_path_select_plain(struct text json, struct text path, struct text *match);
