/* All that plugins keep in the daemon while it runs: worlds, open queries and resources. It
 * belongs to one thread, which may lend a world to another. It has no clock, and is given `now`. */
#pragma once

#include "codecs/base/error.h"
#include "store/world/query.h"

struct resource {
    struct item item; /* By name. */
    char *type;       /* A component type, "Store:", or "" for none. */
    const struct blob *value;
};

struct universe {
    struct table worlds;
    struct table resources;
    struct table queries;
    uint64_t next_expiry_ms; /* No query ends sooner. */
    atomic_size_t bytes;     /* Of the worlds and resources. */
};

void universe_clear(struct universe *universe);
/* Whether it may grow by so much and stay within `limit`. Any thread may ask. */
bool universe_has_room(const struct universe *universe, size_t added, size_t freed, size_t limit,
                       struct error *error);

/* A world is used only between these two, and by one user at a time. One that does not exist is
 * empty, and is kept if anything is spawned in it. */
struct world *universe_enter_world(struct universe *universe, struct text name);
void universe_leave_world(struct universe *universe, struct world *world);

/* Takes over the reference. A NULL value removes the resource. */
void universe_set_resource(struct universe *universe, struct text name, const char *type,
                           const struct blob *value);
size_t resource_bytes(struct text name, const struct blob *value);

/* Adds a reference. Its `ends_ms` may be put off later. */
void universe_add_query(struct universe *universe, struct open_query *query);
/* Borrowed. NULL if there is none. */
struct open_query *universe_find_query(const struct universe *universe, uint64_t id);
void universe_close_query(struct universe *universe, struct open_query *query);
void universe_expire(struct universe *universe, uint64_t now);
