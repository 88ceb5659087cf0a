/* Questions go by fields, and a field is a leaf: anything but an object that has members. So an
 * array is one field, as it is to inheritance. */
#pragma once

#include "codecs/json/steps.h"
#include "store/origins.h"

/* `steps` lead to the leaf. Either value may be none. */
typedef void leaf_visitor(void *context, const path_steps *steps, struct text before,
                          struct text after);

/* Visits each leaf that differs between two values, below `steps`. */
void leaves_compare(path_steps *steps, struct text before, struct text after, leaf_visitor *visit,
                    void *context);

void leaves_put_field(struct buffer *json, const path_steps *steps);
/* Adds {"field", "before", "after"} to the buffer, without a side that is none. */
leaf_visitor leaves_put_difference;

/* Reads "Store:Key". The entry may be NULL. */
bool find_asked(const struct registry *registry, struct text address, const struct entry **entry,
                struct error *error);
