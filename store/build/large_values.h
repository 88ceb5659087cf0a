/* What a build has learnt of the large values that others inherit from or lie in. A container of
 * ten thousand states is read once, and not once for each state. */
#pragma once

#include "codecs/asset/merge.h"

#include <uv.h>

/* Any number of threads may use it. */
struct large_values {
    uv_mutex_t lock;
    struct table by_address;
};

void large_values_init(struct large_values *values);
void large_values_clear(struct large_values *values);

/* What a definition takes from the values of its parent and its container. Either may be NULL, and
 * both must outlive `values`. */
struct inheritance large_values_inheritance(struct large_values *values,
                                            const struct definition *definition,
                                            const struct blob *parent,
                                            const struct blob *container);
