/* A world is a forest of entities. One thread at a time may use it, and gives it ids. No walk of it
 * recurses, so a chain of parents may be of any length. */
#pragma once

#include "codecs/base/buffer.h"
#include "store/world/seed.h"

struct entity {
    struct item item; /* By its id, in big-endian bytes, so that sets are in order of age. */
    uint64_t id;
    struct seed seed;
    bool is_active;  /* Neither it nor an ancestor is disabled. */
    bool was_locked; /* By a query, which may have ended. */
    struct entity *parent;
    struct entity *first_child, *last_child;
    struct entity *previous, *next;
};

struct world {
    struct item item;  /* By name. */
    struct entity top; /* The parent of those that have none. Its id is 0. */
    struct table entities;
    struct table holders; /* Sets of entities, by component type. */
    size_t largest_bytes; /* No entity has ever been larger. */
    atomic_size_t *bytes; /* A total that it shares with others. */

    /* For its universe. */
    bool exists;                /* It has been written to, and not dropped. */
    struct table queries;       /* Those that were open when it was entered. */
    atomic_size_t listed_count; /* Of its entities, when it was last left. */
};

struct world *world_new(struct text name, atomic_size_t *bytes);
/* Despawns all, and it no longer exists. */
void world_drop(struct world *world);
/* NULL if there is none. */
struct entity *world_find(const struct world *world, uint64_t id);
/* The entity takes over what the seed holds. */
struct entity *world_spawn(struct world *world, uint64_t id, struct entity *parent,
                           struct seed *seed);
/* With its subtree. Returns how many went. */
size_t world_despawn(struct world *world, struct entity *entity);
/* Despawns all but the subtrees of those with the marker Persistent or EditorOnly. */
void world_sweep(struct world *world);
bool entity_is_spared(const struct entity *entity);

/* Takes over the reference. */
void world_put_component(struct world *world, struct entity *entity,
                         const struct component *component);
void world_remove_component(struct world *world, struct entity *entity, struct text type);
/* To the end of the parent's children. That must not be inside it. */
void entity_move(struct entity *entity, struct entity *parent);
void entity_set_disabled(struct entity *entity, bool is_disabled);
bool entity_is_inside(const struct entity *entity, const struct entity *outer);

/* Walks the subtree of `root`, parents first. NULL at the end. */
struct entity *entity_next(const struct entity *entity, const struct entity *root);
/* The same, but passes over the children of `entity`. */
struct entity *entity_after(const struct entity *entity, const struct entity *root);

/* The members id and name. */
void entity_put_identity(struct buffer *json, const struct entity *entity);
