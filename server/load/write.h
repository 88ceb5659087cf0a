/* A plugin's change to one pack. It first builds what is on disk now, is checked against that, and
 * only then changes anything. A file that it changes is read back, and is restored if the load then
 * fails. Writes run one at a time, so no other comes between. Each function that returns false has
 * set the load's error. */
#pragma once

#include "server/load/stages.h"

struct write {
    struct load *load;
    const struct registry *before;
    const struct pack_info *pack;
    const struct store_type *type;
    struct text key;
    enum source_kind kind;
    struct text json; /* None to delete. */

    bool is_forced;
    const struct permissions *permissions; /* NULL unless its token is confined. */
    /* The value that the entry must then be served with, if any, and the likely cause if not. */
    struct text wanted;
    const char *obstacle;
    const struct entry *entry; /* May be NULL. */
    struct edits trial;
};

struct write write_begin(struct load *load);
/* Returns `ok`. */
bool write_end(struct write *write, bool ok);
bool write_read_address(struct write *write, struct text address);
bool write_find_pack(struct write *write, struct text name);
/* An empty one in memory. */
bool write_make_pack(struct write *write, struct text name);
/* The pack's own files that define the key, or else those that patch it. Where it defines the key
 * twice, the last wins. */
void write_list_files(const struct write *write, bool patches, source_list *files);
/* Inside a folder pack: that of the `old` file, or with NULL where a new one goes. For the caller
 * to free. */
char *write_find_path(const struct write *write, const struct source *old);
char *write_show_path(const struct write *write, const char *path);
/* Replaces the last of the pack's `files` for the key, makes one, or deletes all. */
bool write_to_disk(struct write *write, const source_list *files);
/* May be repeated for other keys, before the next finishes. The pack is made if need be. */
void write_in_memory(struct write *write, struct text pack_name);
bool write_finish_in_memory(struct write *write);
/* One file, on disk or in memory, as its pack is. */
bool write_file(struct write *write, const source_list *files);

/* validate.c. Tries the trial out. It refuses if an added source
 * would fail, or, unless forced, if there would be an error anywhere that there is not now. */
bool write_validate(struct write *write);
/* What the edits would make of the registry before the write. */
struct change_set *write_build(const struct write *write, struct edits *edits);
/* Why a source that was added would not load, or NULL. */
const struct problem *write_find_failure(const struct registry *after, const struct source *source);
/* Whether a confined token may bring a pack of this name into being. */
bool write_may_make_pack(const struct write *write, struct text name);
