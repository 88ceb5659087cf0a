/* What the commands of worlds share. Each function that returns false or NULL has replied with an
 * error. */
#pragma once

#include "server/commands/access.h"
#include "server/commands/services.h"

/* With its expired queries closed. */
struct universe *call_universe(struct call *call);

bool call_has_room(struct call *call, size_t added, size_t freed);

/* Of a world, a resource or a component type. */
bool read_name(struct call *call, const char *noun, struct text name);

struct located {
    struct world *world; /* Each is NULL if there is none. */
    struct entity *entity;
};

/* Fails only for an id that is no number. */
bool look_for_entity(struct call *call, struct text world, struct text id, struct located *out);
bool find_entity(struct call *call, struct text world, struct text id, struct located *out);

/* By the token, and by the open queries. */
bool may_write_component(struct call *call, const struct entity *entity, struct text type);

enum subtree_change {
    SUBTREE_MOVE, /* Queries do not mind it. */
    SUBTREE_DESPAWN,
    SUBTREE_SWEEP, /* As world_sweep does it. */
};

/* Whether all the components of a subtree may be so treated. `bytes`, if given, grows by their
 * size. */
bool may_change_subtree(struct call *call, const struct entity *root,
                        enum subtree_change subtree_change, size_t *bytes);

/* Takes over the reference to the value, which has been checked. */
bool put_component(struct call *call, struct located where, struct text type,
                   const struct blob *value);
/* The Transform `old`, which may be NULL, with the position that one or three arguments give. */
const struct blob *read_position(struct call *call, const struct component *old,
                                 const struct text *arguments, size_t count);
/* The members id and name. */
void entity_put_identity(struct buffer *json, const struct entity *entity);
void entity_put_children(struct buffer *json, const char *name, const struct entity *entity);
