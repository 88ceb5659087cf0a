/* One generation as a reader holds it: a snapshot, and the delta that lies over it. */
#pragma once

#include "answer.h"
#include "handover.h"
#include "mapping.h"

#include <hiredis.h>

struct client_edition {
    struct parcel parcel;
    struct snapshot_view view;
    struct mapping *mapping;
    redisReply *reply; /* It has the delta's bytes. This and the rest are zero for a file alone. */
    struct run_position position;
    char ledger_id[64];
    unsigned ledger_changes;
};

/* Of a checked mapping, with no delta yet. */
struct client_edition *client_edition_new(struct mapping *mapping, struct assetd_error *error);
