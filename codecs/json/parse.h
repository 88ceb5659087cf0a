/* The one place where jansson parses content: strict JSON in, canonical JSON out. */
#pragma once

#include "codecs/base/buffer.h"

enum json_parse_result {
    JSON_PARSED,
    JSON_HAS_DUPLICATES,
    JSON_ENDS_EARLY,
    JSON_GOES_ON, /* After a whole value. */
    JSON_NUMBER_TOO_LARGE,
    JSON_NUL_IN_NAME,
    JSON_MALFORMED,
};

struct json_parse_error {
    size_t offset; /* Just past what could not be parsed. */
};

/* With `allow_duplicates`, the last of two members of one name wins. `error` may be NULL. */
enum json_parse_result json_canonicalize(struct text json, bool allow_duplicates,
                                         struct buffer *out, struct json_parse_error *error);
