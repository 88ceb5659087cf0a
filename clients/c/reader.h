/* A mapped reader, as the game's threads see it. */
#pragma once

#include "assetd.h"
#include "codecs/snapshot/read.h"

struct assetd_reader {
    struct snapshot_view view;      /* The edition's. Lookups need nothing else. */
    struct client_edition *edition; /* NULL until there is a snapshot. */
    struct following *following;    /* NULL without a daemon. */
};
