/* What an editor offers for a file that a pack does not have yet: a text whose saving changes no
 * value. {"Parent": "super"} is the best, but it drops the members that are not inherited, and a
 * patch may take it otherwise. So each candidate is tried in a build. */
#pragma once

#include "server/load/write.h"

/* For the write's pack, key and kind. `path` is NULL in memory. If no text leaves every value as it
 * is, it gives the nearest. */
void starting_text_write(struct buffer *out, const struct write *write, const char *file,
                         const char *path);
