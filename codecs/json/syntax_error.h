/* Says in a modder's terms why a file is not JSON. */
#pragma once

#include "codecs/base/problem.h"
#include "codecs/json/parse.h"

/* `error` is what json_canonicalize said of the minified form of `text`. */
struct problem *json_explain_error(struct text text, enum json_parse_result result,
                                   const struct json_parse_error *error, struct place place);
