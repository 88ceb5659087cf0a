/* Finds fields in values and in definitions' own text. A question looks for many fields in the same
 * few texts, so the finder reads each large object or array once, and remembers its parts.
 *
 * A zeroed finder knows nothing. The texts must live as long as it does. */
#pragma once

#include "codecs/json/steps.h"
#include "store/origins.h"

struct finder {
    struct table containers;
    struct table documents;
};

void finder_clear(struct finder *finder);

/* None if the value lacks it. */
struct text finder_follow(struct finder *finder, struct text value, const path_steps *steps);

/* As json_steps_to: adds the steps to a token, and returns whether that is a member's name. */
bool finder_steps_to(struct finder *finder, path_steps *steps, struct text value, const char *at);

/* What a definition's own text has for a field, or none. In a patch, `name` is set to the member's,
 * with its operator. */
struct text finder_find_own(struct finder *finder, const struct definition *definition,
                            const path_steps *steps, struct text *name);

/* Whether an array has an element with this json_hash. */
bool finder_has_element(struct finder *finder, struct text array, uint64_t hash);

/* Where a token of a definition was written, or its start if NULL. */
struct place finder_locate(struct finder *finder, const struct definition *definition,
                           const char *at);
/* The same as the members pack, file, line and column. */
void finder_put_place(struct finder *finder, struct buffer *json,
                      const struct definition *definition, const char *at);
