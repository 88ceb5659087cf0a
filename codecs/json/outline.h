/* Where the long parts of a value end, so that a reader who comes many times can step over them
 * without reading them. */
#pragma once

#include "codecs/base/list.h"
#include "codecs/json/scan.h"

/* The long strings, arrays and objects, in the order in which they start. */
typedef LIST(struct text) json_outline;

void json_outline_fill(json_outline *outline, struct text value);
/* For a reader who goes down once, and would step over the innermost part at each level. Empty
 * unless the value is deep enough for that to matter. */
json_outline json_outline_if_deep(struct text value);

/* Takes the cursor's next step only if the outline, which is not empty, knows where it ends. */
bool json_outline_leap(const json_outline *outline, struct json_cursor *cursor);

/* json_step and json_member, quicker in any part of the outlined value. The outline may be NULL. */
static inline bool json_outline_step(const json_outline *outline, struct json_cursor *cursor)
{
    return (outline && outline->count && json_outline_leap(outline, cursor)) || json_step(cursor);
}

struct text json_outline_member(const json_outline *outline, struct text object, struct text name);
