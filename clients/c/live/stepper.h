/* Steps over JSON and checks it, in one pass, so that a value can be taken as the bytes that it is.
 * jansson would build a tree of it, and codecs/json/scan.h trusts its text to be valid.
 *
 * A function that returns false leaves `at` on the fault, which is `end` if the text is cut short.
 */
#pragma once

#include "codecs/base/text.h"

struct stepper {
    const char *at;
    const char *end;
    size_t depth;
    size_t blanks; /* How many it has passed between tokens. */
};

/* Skips blanks, and gives the next byte. -1 at the end. */
int stepper_peek(struct stepper *stepper);
bool stepper_value(struct stepper *stepper, struct text *value);

/* `name` has its quotes and escapes. The function is to step over the member's value. */
typedef bool stepper_visit(struct stepper *stepper, struct text name, void *context);
bool stepper_object(struct stepper *stepper, stepper_visit *visit, void *context);

/* Copies a valid value without its blanks. */
struct text stepper_squeeze(char *room, struct text value);
