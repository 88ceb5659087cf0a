#include "server/commands/media_waiters.h"

#include "server/commands/services.h"

/* Returns whether the wait is over, and the waiter freed. */
static bool try_waiter(struct media *media, struct waiter *waiter)
{
    if (deferred_is_abandoned(waiter->deferred)) {
        deferred_fail(waiter->deferred, &(struct error){ "the connection has closed" });
    } else if (!waiter->attempt(media, waiter)) {
        if (waiter->deadline_ms)
            media_wake_at(media, waiter->deadline_ms);
        return false;
    }
    if (waiter->asset)
        media_end_use(media, waiter->asset);
    free(waiter);
    return true;
}

void waiters_add(struct call *call, struct waiter waiter)
{
    struct media *media = call->services->media;
    struct waiter *own = xmalloc(sizeof *own);
    *own = waiter;
    own->deferred = call_defer(call, false);
    if (!try_waiter(media, own))
        list_add(&call->services->waiters, own);
}

void waiters_retry(struct services *services)
{
    size_t kept = 0;
    list_each (waiter, &services->waiters)
        if (!try_waiter(services->media, *waiter))
            services->waiters.items[kept++] = *waiter;
    services->waiters.count = kept;
}
