/* An open folder, which may be a stranger's. What is inside is reached from it by name, so a link
 * that is swapped in meanwhile leads nowhere: none is followed, and only plain files are read.
 *
 *     folder_open("mods/winter", &pack);
 *     folder_open_below(pack, TEXT("Server/Blocks"), false, &blocks);
 *     folder_read_file(blocks, "Ice.json", max_bytes, &bytes, &stamp);
 *
 * A function that returns an int gives 0 or an errno value, and one that fails to open leaves NULL.
 * Threads may share a folder. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/list.h"
#include "packs/disk/status.h"

#include <stdio.h>

struct folder;

/* The user named this path, so its links are followed. */
int folder_open(const char *path, struct folder **out);
int folder_open_child(const struct folder *folder, const char *name, struct folder **out);
/* Any number of steps down. With `creates`, the missing ones are made, durably. */
int folder_open_below(const struct folder *root, struct text path, bool creates,
                      struct folder **out);
/* The same from a root that is not open. */
int folder_open_in(const char *root, struct text path, bool creates, struct folder **out);
void folder_close(struct folder *folder);

/* Stands for the working folder, in which a name may be any path. It is not closed. */
const struct folder *folder_current(void);

/* A pack may be either a folder or a file. Whichever it is, the caller closes it. */
struct opened_path {
    struct file_status status;
    struct folder *folder;
    FILE *file; /* Only for a plain one. */
};

/* Follows links, and never waits for a pipe. */
int path_open(const char *path, struct opened_path *out);

/* On failure the kind is PATH_MISSING. */
int folder_status(const struct folder *folder, struct file_status *out);
int folder_child_status(const struct folder *folder, const char *name, enum links links,
                        struct file_status *out);

struct folder_entry {
    char *name;
    enum path_kind kind;
};

typedef LIST(struct folder_entry) folder_listing;

/* Sorted by name, without litter. */
int folder_list(const struct folder *folder, folder_listing *listing);
/* In the order of the disk, which mostly stays the same while the folder does. */
int folder_list_unsorted(const struct folder *folder, folder_listing *listing);
void folder_listing_sort(folder_listing *listing);
bool folder_listing_has(const folder_listing *listing, const char *name);
void folder_listing_clear(folder_listing *listing);

/* EFBIG above `max_bytes`, ELOOP for a link and EINVAL for any other special file. The stamp is
 * taken before reading, so a write that overlaps it is seen by the next scan. */
int folder_read_file(const struct folder *folder, const char *name, size_t max_bytes,
                     struct buffer *out, struct stamp *stamp);
/* For reading it in pieces. It fails as folder_read_file does. */
int folder_open_file(const struct folder *folder, const char *name, FILE **out);
/* Up to `length` bytes. */
int folder_read_start(const struct folder *folder, const char *name, size_t length,
                      struct buffer *out);

/* A reader, or a crash, finds the old content or the new, and never a mix. The mode stays. */
int folder_replace_file(const struct folder *folder, const char *name, struct text content);
int folder_remove_file(const struct folder *folder, const char *name);
/* Only an empty folder. */
int folder_remove_child(const struct folder *folder, const char *name);
/* Replaces any file that is in its way. */
int folder_rename_file(const struct folder *folder, const char *from, const char *to);
/* Gives a file a second name. */
int folder_link_file(const struct folder *folder, const char *name, const char *other_name);
/* Makes the changes to its names durable. A file system that cannot do that is no failure. */
int folder_sync(const struct folder *folder);

/* Many editors save by removing a file and writing it anew. So if its folder has only just changed,
 * this waits up to `grace_ms` for the name to come back, and takes the time from `budget_ms`. */
bool file_comes_back(const struct folder *folder, const char *name, size_t grace_ms,
                     size_t *budget_ms);
