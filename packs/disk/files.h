/* Reading from a stranger's folder: no link is followed, and nothing but a plain file is read. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"
#include "codecs/base/list.h"

#include <sys/stat.h>

/* What tells that a file has not changed: a hash of four facts about it, under this run's secret.
 * A zeroed stamp equals none, not even itself. */
struct stamp {
    uint64_t digest;
};

struct stamp stamp_from(const uint64_t facts[4]);
/* Zeroed for a file that changed so recently that another write could leave the same times. */
struct stamp stamp_of(const struct stat *status);
bool stamps_equal(struct stamp a, struct stamp b);

/* Opens a folder below `root`, one name at a time, making the missing ones if asked to. -1 with
 * errno on failure. */
int folder_open_below(int root, struct text path, bool creates);

struct folder_entry {
    char *name;
    unsigned char type; /* A DT_ constant. */
};

typedef LIST(struct folder_entry) folder_listing;

/* Sorted by name, without litter. Returns 0 or an errno value. */
int folder_list(int folder, folder_listing *listing);
bool folder_listing_has(const folder_listing *listing, const char *name);
void folder_listing_clear(folder_listing *listing);

/* Returns 0 or an errno value: EFBIG above `max_bytes`, and EINVAL for a special file. The stamp is
 * taken before reading, so a write that overlaps it is seen by the next scan. */
int file_read(int folder, const char *name, size_t max_bytes, struct buffer *out,
              struct stamp *stamp);

/* The same for a path below the folder `root`, with no link followed on the way. With `max_bytes`
 * as a `prefix`, a longer file gives only its start. */
int file_read_below(const char *root, struct text path, size_t max_bytes, bool is_prefix,
                    struct buffer *out);

/* Many editors save by removing a file and writing it anew. So if its folder has only just changed,
 * this waits up to `grace_ms` for the name to come back, and takes the time from `budget_ms`. */
bool file_comes_back(int folder, const char *name, size_t grace_ms, size_t *budget_ms);
bool path_comes_back(const char *path, size_t grace_ms, size_t *budget_ms);

/* The folder that holds the last step, as "a/b/." or ".", for the caller to free. */
char *path_outer_folder(const char *path);

bool paths_are_one_file(const char *a, const char *b);

/* Fails unless the process can open a few more files. */
bool descriptors_check(struct error *error);

/* As mkdir -p does. */
bool folders_make(const char *path, struct error *error);
