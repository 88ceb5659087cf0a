/* While a slow call works on a world, a resource or an alloc off the loop, it has a claim on that.
 * Calls that need the same thing wait their turn, and all others go on. */
#pragma once

#include "server/commands/deferred.h"

enum claim_kind {
    CLAIM_NONE, /* For what never changes. */
    CLAIM_WORLD,
    CLAIM_RESOURCE,
    CLAIM_ALLOC,
    CLAIM_KIND_COUNT,
};

struct claim_name {
    enum claim_kind kind;
    struct text name;
};

/* If another call has the claim, this one is deferred, and its command runs again later. */
bool claim_must_wait(struct call *call, struct claim_name name);
/* It must be free. A `world` that the caller has entered is left when the claim ends. */
struct claim *claim_take(struct services *services, struct claim_name name, struct world *world);
/* Accepts NULL. */
void claim_end(struct services *services, struct claim *claim);
