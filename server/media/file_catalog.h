/* The paths under Common/ in order, each with the last hash that was taken of it. A scan only says
 * where to look: a file has changed when its hash has, whether a scan or a page finds that out.
 *
 * With packs [base, winter] that both have Ice.png, a save of base's is no change. Removing winter
 * is one, unless both have the same bytes.
 *
 * It reads files, so it is for one thread at a time, and never the loop's. */
#pragma once

#include "codecs/base/sorted_set.h"
#include "server/media/file_hash.h"

/* All that decides what FILE.GET gives. It holds references. */
struct file_view {
    struct common_view common;
    size_t max_bytes;
};

struct file_view file_view_share(const struct file_view *view);
void file_view_clear(struct file_view *view);

struct file_catalog {
    struct file_view view;
    struct sorted_set order;
    struct table by_path;
    struct table failing; /* Those that may become readable without a scan naming them. */
    struct file_hasher hasher;
    /* When its first view was committed. What happened to a file before is no news to anybody. */
    int64_t filled_ns;
    bool is_heard;   /* Somebody has subscribed, and may hold files that were never listed. */
    char *hashed_to; /* Where file_catalog_hash_more goes on. */
};

/* Each is the elements of a JSON array, in order of path. */
struct file_changes_found {
    struct buffer added;
    struct buffer changed;
    struct buffer removed;
};

struct listed_file {
    char *path;
    char sha256[SHA256_TEXT_BYTES]; /* Empty if it cannot be read. */
};

struct file_page {
    struct text prefix;
    struct text after;
    size_t count;

    struct buffer json; /* An object with "files" and "next". */
    LIST(struct listed_file) files;
};

void file_page_clear(struct file_page *page);

void file_catalog_init(struct file_catalog *catalog);
void file_catalog_clear(struct file_catalog *catalog);

/* Takes the paths of its first view, and reads no file. */
void file_catalog_fill(struct file_catalog *catalog, const struct file_view *view);
/* Goes on to a later view. `paths` are those that the scans in between have named. */
void file_catalog_follow(struct file_catalog *catalog, const struct file_view *view,
                         string_list *paths, struct file_changes_found *found);
void file_catalog_list(struct file_catalog *catalog, struct file_page *page,
                       struct file_changes_found *found);
/* For a few milliseconds, hashes files that have no hash yet. Returns whether any are left. */
bool file_catalog_hash_more(struct file_catalog *catalog);
