/* What the base of a reference names now. Each function that returns false has replied with an
 * error. */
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
    enum base_kind kind;
    struct text whole;
    char *type;              /* A component type, "Store:", or "" for none. */
    struct json_place place; /* Where paths start. */

    /* By its kind. */
    struct located owner;
    struct text name;
    struct media_asset *alloc;
    const struct entry *entry;
    struct buffer description;
};

/* It is to be cleared either way. */
bool ref_base_find(struct call *call, struct text base, enum right right, struct ref_base *out);
/* Of a component, a resource or an alloc. The value has been checked. */
bool ref_base_replace(struct call *call, const struct ref_base *ref_base, const struct blob *whole);
void ref_base_clear(struct ref_base *ref_base);
