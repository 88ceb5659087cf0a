/* Finds entities by their components. An open query has a copy of what it found, so it is read and
 * closed without its world. */
#pragma once

#include "codecs/base/error.h"
#include "store/world/world.h"

struct filter {
    string_list with;
    string_list without;
    char *name; /* As JSON. NULL for any. */
    bool takes_disabled;
};

void filter_clear(struct filter *filter);

typedef LIST(struct entity *) entity_list;

/* Oldest first. */
void world_select(const struct world *world, const struct filter *filter, entity_list *out);
/* How many entities that looks at. */
size_t world_count_candidates(const struct world *world, const struct filter *filter);

struct query_row {
    uint64_t entity;
    size_t end; /* In the JSON. */
};

struct open_query {
    struct item item; /* By the bytes of its id. */
    uint64_t id;
    string_list types;
    string_list locked_types; /* Nobody may change these components of its entities. */
    LIST(struct query_row) rows;
    struct buffer json; /* The rows, with commas between them. */

    /* For the universe's thread. */
    char *owner;
    size_t next;
    uint64_t timeout_ms;
    uint64_t ends_ms;
};

/* NULL if it would take more than `max_bytes`. */
struct open_query *query_open(uint64_t id, const struct world *world, const struct filter *filter,
                              const string_list *locked_types, size_t max_bytes);
size_t query_bytes(const struct open_query *query);
/* The JSON of its next rows, without brackets. No row begins after `max_bytes`. */
struct text query_take_rows(struct open_query *query, size_t count, size_t max_bytes);

/* Whether none of the world's queries locks this component of the entity. */
bool world_is_unlocked(const struct world *world, const struct entity *entity, struct text type,
                       struct error *error);
