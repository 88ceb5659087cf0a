/* Files and folders by their paths. A function that returns an int gives 0 or an errno value.
 *
 * A `root` is the user's choice, and may be reached through links. A path below it may be a
 * stranger's, so no link on that is followed. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"
#include "codecs/base/list.h"
#include "packs/disk/paths.h"
#include "packs/disk/status.h"

#include <stdio.h>

int path_status(const char *path, enum links links, struct file_status *out);
/* PATH_MISSING also for one that cannot be looked at. path_status tells why. */
enum path_kind path_kind(const char *path, enum links links);
/* Through links. Zero if it cannot be looked at. */
struct stamp path_stamp(const char *path);
bool paths_are_one_file(const char *a, const char *b);

/* These three are for the caller to free. Absolute, with no link, "." or "..", or NULL if it cannot
 * be reached. */
char *path_real(const char *path);
/* The same for the part of the path that exists, followed by the rest. Never NULL. */
char *path_absolute(const char *path);
/* As the link spells it. NULL for anything but a link. */
char *link_target(const char *path);

/* Whether it exists, or does so again within `grace_ms` of an editor's removing it to save it. The
 * time is taken from `budget_ms`. */
bool path_comes_back(const char *path, size_t grace_ms, size_t *budget_ms);

/* Only a plain file: EFBIG above `max_bytes`, ELOOP for a link and EINVAL for anything else. With
 * `is_prefix`, a longer file gives its start instead. */
int file_read_below(const char *root, struct text path, size_t max_bytes, bool is_prefix,
                    struct buffer *out);
/* Appends a file that the user named, which may be a link or a pipe. EFBIG above `max_bytes`, and
 * ENODATA for a pipe that nobody writes to, which is not waited for. */
int file_read_named(const char *path, size_t max_bytes, struct buffer *out);
/* Such a file as a stream, which does wait for a pipe, and which no child process inherits. */
int file_open(const char *path, FILE **out);
/* Goes to the last `length` bytes, or to the start of a shorter file. Returns where that is, or -1.
 * ISO C's own calls stop at 2 GiB on Windows. */
int64_t file_seek_tail(FILE *file, size_t length);

/* Windows lets nobody move a new file over one that is open. So a stream that is kept between uses
 * lets go of its file there, and takes it again before the next, with EAGAIN if it is no longer as
 * it `was`. The position is lost. On Linux it just stays open. */
void file_let_go(FILE *file, struct file_status *was);
int file_take_again(FILE *file, const char *path, const struct file_status *was);
/* Goes up whenever another program has kept a file from us. No event tells when that is over. */
size_t busy_files_met(void);

/* The plain files at any depth, sorted, each as its path below the root. */
bool files_list_below(const char *root, string_list *out, struct error *error);

/* These two are durable, and make the folders that are missing. A reader, or a crash,
 * finds the old content or the new, and never a mix. */
bool file_write_below(const char *root, const char *path, struct text content, struct error *error);
bool file_write(const char *path, struct text content, struct error *error);

/* These are not durable until the folder is synced. A rename replaces what is in its way. */
int file_remove(const char *path);
int file_rename(const char *from, const char *to);
int folder_make(const char *path);
/* With the folders that lead to it. One that exists is no failure. */
bool folders_make(const char *path, struct error *error);

/* Fails unless the process can open a few more files. */
bool descriptors_check(struct error *error);
