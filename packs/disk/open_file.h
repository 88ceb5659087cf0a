/* A plain file that stays open, since it is too large to handle in one piece. A function that
 * returns an int gives 0 or an errno value. No link is followed at the end of a path. */
#pragma once

#include "codecs/base/buffer.h"
#include "packs/disk/status.h"

struct open_file;

/* EINVAL for anything but a plain file. */
int open_file_open(const char *path, struct open_file **out);
/* An empty one, in place of any file of that name. */
int open_file_create(const char *path, struct open_file **out);
/* Accepts NULL. */
void open_file_close(struct open_file *file);

/* Renames a file over another, which readers may have open or mapped. They keep what they have. */
int open_file_put_in_place(const char *draft, const char *path);

int open_file_append(struct open_file *file, struct text bytes);
/* Appends exactly that much to `out`, or fails with ENODATA. Threads may share the file. */
int open_file_read(const struct open_file *file, uint64_t offset, size_t length,
                   struct buffer *out);
int open_file_status(const struct open_file *file, struct file_status *out);

/* Its first `length` bytes. If it is cut meanwhile, touching what it has lost ends the process. */
int open_file_map(const struct open_file *file, size_t length, struct text *out);
/* Accepts none. */
void open_file_unmap(struct text bytes);
