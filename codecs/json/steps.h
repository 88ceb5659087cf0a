/* The way to one part of a value, as a list, to find the same part in another value. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/list.h"

struct path_step {
    struct text name; /* Escaped. None for an element. */
    size_t index;
};

typedef LIST(struct path_step) path_steps;

/* Adds the steps from `value` to its token at `at`. Returns whether that is a member's name. */
bool json_steps_to(path_steps *steps, struct text value, const char *at);

/* None if `value` has no such part. */
struct text json_follow_step(struct text value, struct path_step step);

/* Drops[0].Item */
void json_steps_write(struct buffer *out, const path_steps *steps);
