/* Where a write to a folder pack goes. `path` is inside the pack, and no link on it is followed. */
#pragma once

#include "codecs/model/ruleset.h"

/* Where a new file for the key goes, for the caller to free. It reuses folders that exist in
 * another case. NULL for a key that no file could have. */
char *pack_path_for_key(const char *pack, const struct ruleset *rules,
                        const struct store_type *type, struct text key, struct error *error);

/* The same for a patch, beside the key's `path`. It is one that no file has. */
char *pack_path_for_patch(const char *pack, const struct ruleset *rules, const char *path,
                          const struct store_type *type, struct error *error);
