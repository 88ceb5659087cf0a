/* All that plugins keep in the daemon while it runs: worlds, open queries and resources. It has no
 * clock, and is given `now`. */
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
    LIST(struct open_query) queries;
    size_t bytes;
};

void universe_clear(struct universe *universe);
/* Whether it may grow by so much and stay within `limit`. */
bool universe_has_room(const struct universe *universe, size_t added, size_t freed, size_t limit,
                       struct error *error);
/* Makes it if need be. */
struct world *universe_reach_world(struct universe *universe, struct text name);

/* Takes over the reference. A NULL value removes the resource. */
void universe_set_resource(struct universe *universe, struct text name, const char *type,
                           const struct blob *value);
size_t resource_bytes(struct text name, const struct blob *value);

void universe_add_query(struct universe *universe, struct open_query query);
/* Borrowed until a query opens or closes. NULL if there is none. */
struct open_query *universe_find_query(const struct universe *universe, uint64_t id);
void universe_close_query(struct universe *universe, struct open_query *query);
void universe_expire(struct universe *universe, uint64_t now);
/* Whether no open query reads this component of the entity. */
bool universe_is_unlocked(const struct universe *universe, const struct entity *entity,
                          struct text type, struct error *error);
