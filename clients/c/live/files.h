/* The files that a live view can start from. docs/plugins/views.md has the format of a kept view.
 */
#pragma once

#include "clients/c/live/edition.h"

/* Both give an edition that is not compared yet. The first sets no error if there is no file. */
struct live_edition *live_read_kept(const char *path, const char *store,
                                    struct assetd_error *error);
struct live_edition *live_read_snapshot(const char *path, const char *store,
                                        struct assetd_error *error);

/* Replaces the file by a rename, so that it is always whole. */
bool live_write_kept(const char *path, const char *store, const struct live_edition *edition,
                     struct assetd_error *error);
