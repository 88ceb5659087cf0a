/* The nearest name that exists to one that does not. Threads may share it. */
#pragma once

#include "codecs/base/suggest.h"
#include "store/registry.h"

#include <uv.h>

struct nearest {
    const struct registry *registry;
    uv_mutex_t lock;
    struct name_index *indexes; /* For each space, then each store. Filled when first needed. */
    struct table answers;
};

void nearest_init(struct nearest *nearest, const struct registry *registry);
void nearest_clear(struct nearest *nearest);

/* Borrowed from the registry, or NULL if no typo could explain the name. */
const char *nearest_find(struct nearest *nearest, struct name name);
