/* The snapshot in the state folder. It is only a cache, with a checksum, so it is never synced. It
 * is replaced by renaming, so whoever has it open or mapped keeps what they have. */
#pragma once

#include "packs/disk/open_file.h"
#include "store/snapshot.h"

/* It never changes, and any thread may use it. */
struct snapshot_file {
    struct shared shared;
    char *path; /* Absolute. */
    struct open_file *open;
    struct file_status status;
    struct snapshot_facts facts;
};

/* And checks it. The caller unmaps the snapshot's bytes, and uses them only while the file is in
 * place. A missing one is an error of the kind ERROR_GONE. */
struct snapshot_file *snapshot_file_map(const char *folder, struct snapshot *snapshot,
                                        struct error *error);
/* Keeps the file that is there, which may be NULL, if that would get the same bytes. */
struct snapshot_file *snapshot_file_write(const char *folder, const struct registry *registry,
                                          const struct snapshot_file *present, struct error *error);

/* Whether its path still leads to it, and nobody has written to it. Accepts NULL. */
bool snapshot_file_is_in_place(const struct snapshot_file *file);
