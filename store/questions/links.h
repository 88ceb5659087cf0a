/* What the fields of a resolved value name, by the rules of its store, whoever set them. */
#pragma once

#include "store/registry.h"

struct link {
    struct text token; /* Part of the value. */
    const char *field;
    const struct field_rule *rule;
    const struct store_type *store; /* NULL for a file. */
    struct text name;               /* The key, or the file's path. */
    struct text written;            /* With any sub-asset. */
};

/* A link is borrowed for the call. */
void links_each(const struct registry *registry, const struct entry *entry,
                void (*visit)(void *context, const struct link *link), void *context);
/* The same for any layer that has a value. */
void links_each_of_layer(const struct registry *registry, const struct layer *layer,
                         void (*visit)(void *context, const struct link *link), void *context);
