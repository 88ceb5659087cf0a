/* What the commands of worlds share. Each function that returns false or NULL has replied with an
 * error. An entity is one of the world that the call has entered. */
#pragma once

#include "server/commands/access.h"
#include "server/commands/services.h"
#include "server/commands/work.h"

/* With its expired queries closed. */
struct universe *call_universe(struct call *call);

/* False, with no reply, if the call has to wait for the world, and is to run again then. */
bool call_enter_world(struct call *call, struct text name);
void call_leave_world(struct call *call);

typedef bool world_test(struct call *call);

/* Does the work in the world that the first argument names, on the call's subject. `is_slow`, which
 * may be NULL, is asked in the world, and must not reply. */
void call_in_world(struct call *call, world_test *is_slow, command_handler *step,
                   command_handler *conclude);

world_test world_is_large;
/* For such a test. NULL if there is none. */
const struct entity *peek_entity(const struct call *call, struct text id);
/* Whether it is slow to change the entity's subtree, or to read the entity and its children. Both
 * accept NULL, and are quick themselves. */
bool subtree_is_large(const struct call *call, const struct entity *root);
bool family_is_large(const struct entity *parent);

bool call_has_room(struct call *call, size_t added, size_t freed);

/* Of a world, a resource or a component type. */
bool read_name(struct call *call, const char *noun, struct text name);

bool require_world(struct call *call);
/* Fails only for an id that is no number. `out` gets NULL if there is none. */
bool look_for_entity(struct call *call, struct text id, struct entity **out);
struct entity *find_entity(struct call *call, struct text id);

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
bool put_component(struct call *call, struct entity *entity, struct text type,
                   const struct blob *value);
/* The Transform `old`, which may be NULL, with the position that one or three arguments give. */
const struct blob *read_position(struct call *call, const struct component *old,
                                 const struct text *arguments, size_t count);
void entity_put_children(struct buffer *json, const char *name, const struct entity *entity);
