/* A snapshot in memory: a file that processes share, or a private copy. Once a reader's thread has
 * started, only that thread counts references. A kept view is mapped too, while it is read. */
#pragma once

#include "assetd.h"
#include "codecs/snapshot/read.h"

struct mapping {
    size_t users;
    char *bytes;
    size_t length;
    bool is_shared;
    struct snapshot snapshot; /* Empty until it has been checked. */
};

/* It never waits for a pipe or a device at that path. */
struct mapping *mapping_of_file(const char *path, struct assetd_error *error);
/* For the caller to fill. */
struct mapping *mapping_new(size_t length, struct assetd_error *error);
struct mapping *mapping_ref(struct mapping *mapping);
void mapping_unref(struct mapping *mapping);

/* By its trailer, which is good to read before the check. Empty if it is too short to have one. */
struct snapshot_id mapping_id(const struct mapping *mapping);
/* Reads every page, so that no lookup has to fault one in. `origin` is for the message. */
bool mapping_check(struct mapping *mapping, const char *origin, struct assetd_error *error);
