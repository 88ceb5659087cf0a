/* A schema for a store's files as they are typed, where its own schema is for resolved values. So
 * nothing is required, Parent and inline assets are allowed, and each reference offers the keys
 * that exist. */
#pragma once

#include "store/registry.h"

/* The name of its file, for the caller to free. Stores refer to each other's by these. */
char *editor_schema_name(const struct store_type *type);

void editor_schema_write(struct buffer *json, const struct registry *registry,
                         const struct store_type *type);
