/* The loop's side of the catalog of files. It does nothing until a client lists the files or
 * subscribes to them. From then on it runs one job at a time off the loop: what the commits have
 * named, or else a page, or else some of the files that have no hash yet.
 *
 * So a page shows every commit that came before it was asked for, and its revision counts exactly
 * the changes that were reported before its answer. */
#pragma once

#include "server/media/file_catalog.h"

#define FILES_CHANNEL "files"

struct page_request {
    struct file_page page;
    bool (*is_abandoned)(struct page_request *request);
    /* The page has no JSON if the request was abandoned, or the daemon is stopping. */
    void (*on_done)(struct page_request *request);
};

/* `json` is an object with "added", "changed" and "removed". It runs on the loop. */
typedef void file_change_callback(void *context, struct text json);

struct file_feed *file_feed_new(uv_loop_t *loop, file_change_callback *on_change, void *context);
void file_feed_stop(struct file_feed *feed);
/* Once the loop has ended. */
void file_feed_free(struct file_feed *feed);

/* After each commit. `max_bytes` is media.file_bytes. */
void file_feed_follow(struct file_feed *feed, const struct inventory *inventory,
                      const struct edits *edits, size_t max_bytes);
/* For a subscriber. It hashes all files, so that a touch can be told from a change. */
void file_feed_listen(struct file_feed *feed);
void file_feed_request(struct file_feed *feed, struct page_request *request);

/* How many times it has reported changes. */
uint64_t file_feed_revision(const struct file_feed *feed);
