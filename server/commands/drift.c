#include "server/commands/drift.h"

struct drift drift_of(const struct services *services)
{
    const struct registry *registry = services->registry;
    struct drift drift = { .hold_reason = services->hold ? services->hold->reason : HOLD_NONE,
                           .rolled_back_to = hold_rollback(services->hold),
                           .stale_assets = registry->stale_count,
                           .failed_assets = registry->failed_count };
    list_each (pack, &registry->packs->packs)
        drift.stale_packs += (*pack)->is_stale;
    return drift;
}
