/* Reads a file under Common/ from the highest pack that has it, as a scan found the packs. Any
 * number of threads may share a reader. */
#pragma once

#include "codecs/base/error.h"
#include "packs/archive.h"
#include "packs/disk/status.h"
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

/* The packs as one scan found them. */
struct common_view {
    const struct inventory *inventory;
    const struct pack_order *packs;
};

/* Where a path leads. It borrows from the view. */
struct common_place {
    const struct pack *pack;
    const char *pack_name;
    const struct node *node;
    struct buffer inner; /* The path inside the pack, for the caller to clear. */
};

/* Finds the file that common_read would read. */
bool common_locate(struct common_view view, struct text path, struct common_place *place);
/* Whether a pack has a file of this very name, and not only one that stands for it. */
bool common_has(struct common_view view, struct text path);
/* Adds the path of each file in one of the view's packs. */
void common_list(struct common_view view, const struct pack_info *info, string_list *paths);

/* What the disk says now of the file, or of the archive that holds it. Returns 0 or an errno. */
int common_status(const struct common_place *place, struct file_status *out);
/* The stamp that the scan took of the same. */
struct stamp common_scanned_stamp(const struct common_place *place);
/* Reads from the disk, a piece at a time. Returns 0, or an errno value with the error set: EFBIG
 * for an entry of an archive that is said to be above `max_bytes`. */
int common_stream(struct common_reader *reader, const struct common_place *place, size_t max_bytes,
                  piece_taker *take, void *context, struct error *error);
