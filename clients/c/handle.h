/* However high its count, a handle is one reference in the daemon. */
#pragma once

#include "client.h"

struct assetd_handle {
    struct assetd *client;
    size_t count;
    uint64_t id;
    uint64_t serial; /* Of the socket that holds it. */
    bool is_clone;
};

/* Takes over the reference that the client has just been given. NULL for the id 0. */
struct assetd_handle *handle_adopt(struct assetd *client, uint64_t id, bool is_clone,
                                   struct assetd_error *error);
