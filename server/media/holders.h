/* Whose the references are. A holder is a table of counts by handle: a connection has one, and so
 * has each lease, which ends when it has not been named for its timeout. */
#pragma once

#include "server/media/media.h"

#define DEFAULT_LEASE_MS 60000

bool holder_acquire(struct media *media, struct table *holder, struct media_asset *asset,
                    struct error *error);
/* False if it holds none. */
bool holder_release(struct media *media, struct table *holder, struct media_asset *asset);
void holder_release_all(struct media *media, struct table *holder);

/* Each has its own names for leases, and its own room for them. */
struct lease_owner {
    struct item item;
    struct table leases;
};

struct lease {
    struct item item; /* By name. */
    struct lease_owner *owner;
    struct table holder;
    size_t timeout_ms;
    uint64_t ends_ms;
};

/* Renews it, and starts it if need be. A `timeout_ms` of 0 leaves that as it is. */
struct lease *lease_renew(struct media *media, const char *owner_name, struct text name,
                          size_t timeout_ms, struct error *error);
size_t leases_count(const struct media *media);
void lease_end(struct media *media, struct lease *lease);
void leases_expire(struct media *media);
