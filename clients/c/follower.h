/* A reader's thread. It keeps a SNAPSHOT.FOLLOW waiting at the daemon, and makes an edition of each
 * answer. docs/reference/snapshot-format.md has the steps. */
#pragma once

#include "edition.h"
#include "link.h"

struct client_follower {
    struct handover *handover;
    struct link link;

    /* Of the last edition. */
    struct mapping *mapping;
    struct run_position position;
    char ledger_id[64];
    unsigned ledger_changes;

    /* The answer that is being made into the next. */
    redisReply *reply;
    struct follow_answer answer;
    struct snapshot_id missed; /* The last id that was not at its path. */
    struct mapping *copy;      /* While it comes through SNAPSHOT.READ. */
    size_t copied;
};

/* It is to be stopped after a failure too. `mapping` is what the reader has already, or NULL. */
bool client_follower_start(struct client_follower *follower, struct assetd_options options,
                           struct handover *handover, struct mapping *mapping,
                           struct assetd_error *error);
void client_follower_stop(struct client_follower *follower);
