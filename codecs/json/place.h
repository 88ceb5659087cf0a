/* One place in a value, which may be vacant, so that it can be read or replaced. */
#pragma once

#include "codecs/json/steps.h"

/* It starts with the whole as its value, and nothing else. */
struct json_place {
    struct text value; /* None if it is vacant. */
    struct text container;
    path_steps steps;
    string_list names; /* Behind the steps. */
};

enum place_result {
    PLACE_FOUND,
    PLACE_VACANT, /* A member that an object lacks, or the end of an array. */
    PLACE_MISSING,
    PLACE_MALFORMED,
};

/* Each goes one step on. A negative index counts from the end. */
enum place_result json_place_enter_member(struct json_place *place, const char *escaped_name);
enum place_result json_place_enter_element(struct json_place *place, int64_t index);
/* Writes `whole` with `value` in the place. */
void json_place_fill(struct buffer *out, struct text whole, const struct json_place *place,
                     struct text value);
void json_place_clear(struct json_place *place);
