/* From our paths to those that Windows' calls take, and back. */
#pragma once

#include "packs/disk/paths.h"

#include <uv.h>

/* Both are for the caller to free. NULL for text that is not UTF-8. */
wchar_t *text_widen(struct text text);
/* What is not UTF-16 comes out as a name that is not UTF-8, so that it is reported and not missed.
 */
char *text_narrow(const wchar_t *wide, size_t length);

/* Absolute and with the prefix \\?\, which lifts the limit of 260 characters. Returns 0 or an errno
 * value, and ENOLINK for a share that has not been allowed. */
int path_widen(const char *path, wchar_t **out);
bool path_is_on_network(struct text path);
