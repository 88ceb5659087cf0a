/* The source line of a problem, with a caret. The daemon keeps no text as it was written, so this
 * reads the file again, in a folder or an archive. */
#pragma once

#include "codecs/encoding.h"
#include "store/registry.h"

/* Remembers the last file and archive, since problems come sorted by file. Starts zeroed. */
struct excerpts {
    char *file;
    struct buffer bytes;
    struct unicode_text text;
    char *archive_path;
    struct archive *archive;
};

/* Writes nothing if the line cannot be had. `colour` is an escape sequence for the caret, or "". */
void excerpt_write(struct buffer *out, struct excerpts *excerpts, const struct registry *registry,
                   const struct problem *problem, const char *colour);
void excerpts_clear(struct excerpts *excerpts);
