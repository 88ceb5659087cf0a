/* Where the daemon is, and how to be let in: the caller's options, checked and copied. */
#pragma once

#include "assetd.h"

struct endpoint {
    char *address;
    const char *path; /* Part of the address. NULL for TCP, which has the next two. */
    char *host;
    int port;
    char *token; /* May be NULL. */
    unsigned timeout_ms;
};

/* It is to be cleared after a failure too. */
bool endpoint_init(struct endpoint *endpoint, struct assetd_options options,
                   struct assetd_error *error);
void endpoint_clear(struct endpoint *endpoint);
