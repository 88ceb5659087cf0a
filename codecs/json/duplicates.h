/* An object that has one member twice keeps the last, as the game does, but the first `Parent` and
 * the first `Type`. jansson would pick silently, and the layout would no longer fit its result. */
#pragma once

#include "codecs/json/layout.h"
#include "codecs/json/minify.h"

/* `minified` is valid but need not be canonical. Fills `out`, and warns of each member dropped. */
void json_drop_duplicates(const struct minified *minified, struct place place,
                          struct json_document *out, problem_list *problems);
