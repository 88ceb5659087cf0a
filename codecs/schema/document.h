/* One file of a schema, as its writer left it. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/json/layout.h"

#define MAX_SCHEMA_NESTING 256

/* Java writes a bare NaN or Infinity, which JSON lacks. The first reads as null, and the second as
 * a huge number. An error starts with the name, line and column. */
bool schema_document_decode(const char *name, struct text bytes, struct json_document *out,
                            struct error *error);
