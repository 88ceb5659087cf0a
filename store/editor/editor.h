/* The files that `assetd schema` writes, so that an editor can complete and check what is typed. */
#pragma once

#include "store/registry.h"

/* A JSON schema for the files of a store. */
void editor_schema_write(struct buffer *json, const struct registry *registry,
                         const struct store_type *type);
/* The name of its file, for the caller to free. Stores refer to each other's by these. */
char *editor_schema_name(const struct store_type *type);

/* A ---@meta file for the Lua language server. */
void lua_annotations_write(struct buffer *out, const struct ruleset *rules);
