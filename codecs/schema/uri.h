/* The URIs that name schemas and files, through uriparser. Results are for the caller to free. */
#pragma once

#include "codecs/base/text.h"

/* `reference` has no fragment. NULL if it is malformed. */
char *uri_resolve(const char *base, struct text reference);

/* A relative path gives a relative reference. */
char *uri_from_path(const char *path);
/* NULL unless it names a local file. */
char *uri_to_path(const char *uri);

char *uri_unescape(struct text escaped);
