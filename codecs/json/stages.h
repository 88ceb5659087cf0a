/* The stages of json_decode that only it calls.
 *
 *     read plain, or else:  minify -> canonicalize -> drop duplicates, or explain the error */
#pragma once

#include "codecs/json/layout.h"
#include "codecs/json/minify.h"
#include "codecs/json/parse.h"

/* The shortcut for the usual file. If it returns true, `out` is what json_decode_thoroughly would
 * give. */
bool json_read_plain(struct text bytes, size_t max_depth, struct json_document *out);

/* `minified` is valid but need not be canonical. Fills `out`, and warns of each member dropped. */
void json_drop_duplicates(const struct minified *minified, struct place place,
                          struct json_document *out, problem_list *problems);

/* `result` and `error` are what json_canonicalize said of the minified form of `text`. */
struct problem *json_explain_error(struct text text, enum json_parse_result result,
                                   const struct json_parse_error *error, struct place place);
