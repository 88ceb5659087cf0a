/* A live view's thread. It starts from a file if it can, reads the store with STORE.VALUES, and
 * then keeps a CHANGES.WAIT waiting at the daemon. It makes an edition of each generation that it
 * learns, and keeps the newest in a file. */
#pragma once

#include "clients/c/link.h"
#include "clients/c/live/edition.h"

struct live_follower {
    /* The game may use these three. */
    struct handover handover;
    /* A contact lasts from catching up until a loss or a resync. Its number, or 0 between two. */
    _Atomic uint64_t contact;
    struct assetd_error file_error; /* Under the handover's lock. */

    struct link link;
    bool has_daemon;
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
};

/* It is to be stopped after a failure too. */
bool live_follower_start(struct live_follower *follower, struct assetd_options options,
                         struct assetd_live_options live, struct assetd_error *error);
/* Returns false if the last keep fails. */
bool live_follower_stop(struct live_follower *follower, struct assetd_error *error);
