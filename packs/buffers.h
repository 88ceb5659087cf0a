/* Texts that a scan reads in place of files, as an editor holds them before they are saved.
 *
 *     buffers_put(&buffers, "/game/base/Server/Blocks/Ice.json", TEXT("{\"Hardness\": 1}"));
 *
 * A scan with these finds what it would find if that text had been saved there, even if neither
 * Ice.json nor Blocks exists yet. A buffer counts only inside a folder pack. It may reach the pack
 * by another way than the configuration does, since the scan resolves the links of both.
 *
 * A zeroed set is empty. Nothing here touches the disk. */
#pragma once

#include "codecs/base/table.h"

struct file_buffer {
    struct item item; /* By path. */
    const struct blob *text;
    bool hides_file;
    bool is_located; /* The path is to be taken as it is. */
};

struct buffers {
    struct table by_path;
};

/* Copies the text, and replaces any other for the path. */
void buffers_put(struct buffers *buffers, const char *path, struct text text);
/* A scan then finds no file there, and the text under the new name. `path` must be resolved. */
void buffers_move(struct buffers *buffers, const char *path, const char *new_name,
                  struct text text);
/* Returns whether it was there. */
bool buffers_remove(struct buffers *buffers, const char *path);
/* By the path as it was put. Borrowed until the set changes, or none. */
struct text buffers_find(const struct buffers *buffers, const char *path);

/* A copy, in constant time, for a scan on another thread to read while this set changes. */
struct buffers buffers_share(const struct buffers *buffers);
void buffers_clear(struct buffers *buffers);
