/* The paths of RedisJSON. `$.A.B[0]` is JSONPath and selects any number of values; `.A.B[0]` and
 * `A.B[0]` are its older form, which names one. Steps: `.name`, `['name']`, `[0]`, `[-1]`, `[1:3]`,
 * `[0,2]`, `*` and `..`. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/list.h"
#include "codecs/base/text.h"
#include "codecs/json/place.h"

typedef LIST(struct text) text_list;

static inline bool json_path_is_legacy(struct text path)
{
    return !path.length || path.data[0] != '$';
}

/* Replaces `matches` with the parts of canonical `json` that the path selects. Fails on a malformed
 * path, and on one that takes too much work. */
bool json_path_select(struct text json, struct text path, text_list *matches, struct error *error);

/* The quick way for a plain path, which has only ASCII names and indexes: `$.Drops[0].Item`. Sets
 * `match`, to none if there is nothing there. False for any other path. */
bool json_path_select_plain(struct text json, struct text path, struct text *match);

/* Moves the place along a path that names one value. Unless that is found, the error says why. */
enum place_result json_path_follow(struct json_place *place, struct text path, struct error *error);

/* Appends what RedisJSON answers: an array of the matches, or with `is_legacy` the first, of which
 * there must be one. It stops adding matches once `out` is longer than `max_bytes`. */
bool json_path_write(struct buffer *out, struct text value, struct text path, bool is_legacy,
                     size_t max_bytes, struct error *error);
