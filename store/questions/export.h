/* A served asset as a file again.
 *
 *     served   {"Hard":1,"States":{"Open":"*Door_States_Open"}}
 *     export   {"Parent":"Plank","Hard":1,"States":{"Open":{"Hard":1,"Solid":false,...}}}
 *
 * It is the whole value, with its Parent, and with each inline asset of its own put back in its
 * field and exported likewise. Inherited ones stay keys. Loading it in place of the asset changes
 * no value. */
#pragma once

#include "store/registry.h"

/* Stops early, leaving nonsense, once `out` is longer than `max_length`. */
void export_write(struct buffer *out, const struct registry *registry, const struct layer *layer,
                  size_t max_length);
