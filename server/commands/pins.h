/* The generations that readers are paging through. No connection owns one, since each page may come
 * over another, so a pin lapses by itself. */
#pragma once

#include "store/registry.h"

#include <uv.h>

enum {
    PIN_SECONDS = 60, /* Since its last use. */
    MAX_PINS = 16,    /* Each keeps alive whatever has changed since. */
};

struct pins {
    LIST(struct pin *) all; /* The least recently used first. */
    uv_timer_t expiry;
};

void pins_init(struct pins *pins, uv_loop_t *loop);
void pins_close(struct pins *pins);

/* Pins the registry, or renews the pin of its generation. */
void pins_keep(struct pins *pins, const struct registry *registry);
/* Borrowed until the next pin is made, or the loop goes on. NULL if it is not pinned. */
const struct registry *pins_find(const struct pins *pins, uint64_t generation);
