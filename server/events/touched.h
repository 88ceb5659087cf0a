#pragma once

#include "store/build/change_set.h"

/* Something that a client may have cached: a value by key or by index, or a tag's set. */
struct touched {
    struct item item; /* As address_write_canonical has it. */
    char *spelling;
};

/* Adds all that reads differently after the change set. */
void touched_collect(struct table *touched, const struct change_set *changes);
