/* Windows' handles to files and folders, with the habits that the rest of us has from Linux:
 *
 * - A name inside a folder matches only in its exact case, so a pack loads the same on both.
 * - Symbolic links and junctions are links. Other reparse points, such as OneDrive's, are files.
 * - Others may read, write, rename and delete whatever we have open.
 * - A file that another program keeps to itself is waited for a moment, and is then EBUSY.
 *
 * A function that returns an int gives 0 or an errno value. */
#pragma once

#include "codecs/base/buffer.h"
#include "packs/disk/status.h"

#include <stdio.h>
#include <uv.h>

int errno_from_windows(DWORD code);
int errno_from_status(NTSTATUS status);
enum path_kind kind_from_attributes(DWORD attributes, DWORD reparse_tag);

/* A name inside an open folder, or any path if the folder is NULL. An empty name is the folder. */
struct handle_place {
    HANDLE folder;
    uint64_t device; /* The folder's. */
    const char *name;
};

struct handle {
    HANDLE raw; /* NULL after a failure. */
    struct file_status status;
};

/* With an `access` of 0 it only looks, and a link that is not followed is no ELOOP. */
int handle_open(struct handle_place place, ACCESS_MASK access, enum links links,
                struct handle *out);
/* For reading. EINVAL for anything but a plain file. */
int handle_open_file(struct handle_place place, enum links links, struct handle *out);
/* A new folder, or a new file to read, write and rename. EILSEQ for a name that does not suit. */
int handle_create(struct handle_place place, enum path_kind kind, HANDLE *out);
/* Accepts NULL. */
void handle_close(HANDLE handle);

int handle_status(HANDLE handle, struct file_status *out);
/* Appends up to `length` bytes, fewer only at the end. Threads may share the handle. */
int handle_read(HANDLE handle, uint64_t offset, size_t length, struct buffer *out);
int handle_append(HANDLE handle, struct text bytes);
/* For reading. Takes over the handle, even if it fails. */
int handle_to_stream(HANDLE handle, FILE **out);

enum naming {
    NAMING_REPLACES,
    NAMING_REPLACES_AT_ONCE, /* Or fails, without waiting for whoever has the old file open. */
    NAMING_LINKS,            /* The file keeps its old name too. */
};

/* EEXIST if another file has the new name in another case. */
int handle_name(HANDLE handle, struct handle_place place, enum naming naming);
int place_name(struct handle_place from, struct handle_place to, enum naming naming);
/* A file or a link, or with PATH_FOLDER an empty folder. */
int place_remove(struct handle_place place, enum path_kind kind);
