/* A shortcut for the usual file: one object of strict JSON in UTF-8, with nothing to warn of. It
 * takes one pass and builds no tree. Whatever else it meets, it gives up and explains nothing. */
#pragma once

#include "codecs/json/layout.h"

/* If it returns true, `out` is what json_decode_thoroughly would give. */
bool json_read_plain(struct text bytes, size_t max_depth, struct json_document *out);
