/* Finds entities by their components. An open query keeps what it found, and nobody may change
 * those components or despawn those entities, so its pointers stay good. */
#pragma once

#include "store/world/world.h"

struct filter {
    string_list with;
    string_list without;
    char *name; /* As JSON. NULL for any. */
    bool takes_disabled;
};

void filter_clear(struct filter *filter);

typedef LIST(struct entity *) entity_list;

/* Oldest first. Accepts a NULL world. */
void world_select(const struct world *world, const struct filter *filter, entity_list *out);

struct open_query {
    uint64_t id;
    string_list types;
    entity_list entities;
    size_t next;
    uint64_t timeout_ms;
    uint64_t ends_ms;
};

void query_open(struct open_query *query, const struct world *world, const struct filter *filter);
size_t query_bytes(const struct open_query *query);
bool query_reads(const struct open_query *query, const struct entity *entity, struct text type);
void query_close(struct open_query *query);
