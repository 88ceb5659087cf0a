/* Reads a file under Common/ from the highest pack that has it, as a scan found the packs. Any
 * number of threads may share a reader. */
#pragma once

#include "codecs/base/error.h"
#include "packs/scan.h"

#include <uv.h>

struct pack;

/* Keeps archives open between reads. */
struct common_reader {
    uv_mutex_t lock;
    struct table archives;
};

void common_reader_init(struct common_reader *reader);
/* Closes the archives. It can still be used. */
void common_reader_rest(struct common_reader *reader);
void common_reader_clear(struct common_reader *reader);

struct common_read {
    const struct inventory *inventory;
    const struct pack_order *packs;
    struct text path;
    size_t max_bytes;
    bool is_prefix;   /* A file above `max_bytes` gives its start, and not EFBIG. */
    const char *pack; /* Set to the name of the one that has it, or NULL. */
};

/* Returns 0, ENOENT, EFBIG, or another errno value with the error set. */
int common_read(struct common_reader *reader, struct common_read *read, struct buffer *out,
                struct error *error);
/* The same for a path inside one pack. Of `read`, only the limit counts. */
int common_read_in(struct common_reader *reader, const struct pack *pack, struct text inner,
                   const struct common_read *read, struct buffer *out, struct error *error);
