#include "server/commands/claims.h"

#include "server/commands/services.h"

struct claim {
    struct item item; /* By name. */
    enum claim_kind kind;
    struct world *world;
    LIST(struct deferred *) waiting;
};

static struct claim *find(const struct services *services, struct claim_name name)
{
    const struct table *claims = &services->claims[name.kind];
    return claims->count ? table_find(claims, name.name) : NULL;
}

bool claim_must_wait(struct call *call, struct claim_name name)
{
    struct claim *claim = find(call->services, name);
    if (claim)
        list_add(&claim->waiting, call_defer(call, false));
    return claim != NULL;
}

struct claim *claim_take(struct services *services, struct claim_name name, struct world *world)
{
    if (name.kind == CLAIM_NONE)
        return NULL;
    struct claim *claim =
        table_adopt(&services->claims[name.kind], item_new(sizeof *claim, name.name, NULL));
    claim->kind = name.kind;
    claim->world = world;
    return claim;
}

void claim_end(struct services *services, struct claim *claim)
{
    if (!claim)
        return;
    struct claim_name name = { claim->kind, claim->item.name };
    shared_ref(claim);
    table_remove(&services->claims[claim->kind], &claim->item);
    if (claim->world)
        universe_leave_world(&services->universe, claim->world);
    list_each (deferred, &claim->waiting) {
        struct claim *next = find(services, name);
        if (next)
            list_add(&next->waiting, *deferred);
        else
            deferred_retry(*deferred);
    }
    list_clear(&claim->waiting);
    shared_unref(claim);
}
