/* A live view's thread. It starts from a file if it can, reads the store with STORE.VALUES, and
 * then keeps a CHANGES.WAIT waiting at the daemon. It makes an edition of each generation that it
 * learns, and keeps the newest in a file. */
#pragma once

#include "clients/c/link.h"
#include "clients/c/live/edition.h"

struct live_follower {
    /* The game may use these, down to `has_daemon`. */
    struct handover handover;
    /* A contact lasts from catching up until a loss or a resync. Its number, or 0 between two. */
    _Atomic uint64_t contact;
    struct assetd_error file_error; /* Under the handover's lock. */
    /* Calls of assetd_live_wait are numbered, so that none fails for a refusal from before it. */
    _Atomic uint64_t last_wait;
    _Atomic uint64_t failed_wait; /* The last one before the last attempt that has failed. */
    bool has_daemon;

    struct link link;
    uint64_t wait_at_attempt;
    char *store;
    char *keep; /* This and the next may be NULL. */
    char *snapshot;
    uint64_t contact_count;

    /* The edition that was offered last, and the one that it was compared with. The game may have
     * given back the second, unless the first is still on offer. */
    const struct live_edition *newest;
    const struct live_edition *compared;

    /* A reading of the whole store. */
    bool must_read;
    struct live_entries pages;
    char reading_cursor[LIVE_CURSOR_BYTES];
    char *next; /* NULL before its first page. */

    bool has_unkept_values;
    bool has_unkept_cursor;
    int64_t next_keep_ms;
    _Atomic int64_t keep_overdue_ms; /* 0 unless the file is being written. */
};

/* It is to be stopped after a failure too. */
bool live_follower_start(struct live_follower *follower, struct assetd_options options,
                         struct assetd_live_options live, struct assetd_error *error);
/* For either side: a write has taken the whole timeout, so the daemon may be gone unnoticed. */
bool live_follower_is_held_up(const struct live_follower *follower, struct assetd_error *error);
/* Returns false if the last keep fails. */
bool live_follower_stop(struct live_follower *follower, struct assetd_error *error);
