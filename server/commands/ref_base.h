/* What the base of a reference names now. It keeps the value alive, so any thread can follow a path
 * in it. Each function that returns false has replied with an error. */
#pragma once

#include "codecs/json/place.h"
#include "server/commands/world_arguments.h"

enum base_kind {
    BASE_COMPONENT,
    BASE_RESOURCE,
    BASE_ALLOC,
    BASE_ASSET,
    BASE_HANDLE,
};

struct ref_base {
    struct shared shared;
    enum base_kind kind;
    struct text whole;
    const struct blob *blob; /* That has the whole. An asset's is in the call's registry instead. */
    char *type;              /* A component type, "Store:", or "" for none. */
    struct json_place place;
    const struct blob *result; /* What the call has made of it. */

    struct claim_name claim; /* What a write must have to itself. */
    char *claimed;           /* Its name, unless that is a world's. */

    /* By its kind. */
    struct entity *entity;
    const struct blob *traits;
    const struct entry *entry;
};

/* Of the first argument. NULL after an error, or if the call has to wait and run again. For a write
 * to a component, the call is left in its world. */
struct ref_base *ref_base_find(struct call *call, enum right right);
/* Sets the place to where paths start. */
bool ref_base_enter(struct call *call, struct ref_base *ref_base);
/* Puts its result in place of a component, a resource or an alloc. That has been checked. */
bool ref_base_replace(struct call *call, const struct ref_base *ref_base);
