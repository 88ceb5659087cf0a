/* Where the long parts of a value end, so that a reader who comes many times can step over them
 * without reading them. */
#pragma once

#include "codecs/base/list.h"
#include "codecs/json/scan.h"

/* The long strings, arrays and objects, in the order in which they start. */
typedef LIST(struct text) json_outline;

void json_outline_fill(json_outline *outline, struct text value);

/* json_step and json_member, for any part of the outlined value. The outline may be NULL. */
bool json_outline_step(const json_outline *outline, struct json_cursor *cursor);
struct text json_outline_member(const json_outline *outline, struct text object, struct text name);
