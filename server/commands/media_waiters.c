#include "server/commands/media_waiters.h"

#include "server/commands/services.h"

enum {
    SLICE_NANOSECONDS = 1000000
};

bool waiter_is_out_of_time(struct media *media, const struct waiter *waiter)
{
    if (uv_hrtime() - waiter->round_ns < SLICE_NANOSECONDS)
        return false;
    media_wake_at(media, 0);
    return true;
}

/* Returns whether the wait is over, and the waiter freed. */
static bool try_waiter(struct media *media, struct waiter *waiter, uint64_t round_ns)
{
    waiter->round_ns = round_ns;
    if (deferred_is_abandoned(waiter->deferred)) {
        deferred_fail(waiter->deferred, &(struct error){ "the connection has closed" });
    } else if (!waiter->attempt(media, waiter)) {
        if (waiter->deadline_ms)
            media_wake_at(media, waiter->deadline_ms);
        return false;
    }
    if (waiter->asset)
        media_end_use(media, waiter->asset);
    list_each (asset, &waiter->gathered)
        media_end_use(media, *asset);
    list_clear(&waiter->gathered);
    free(waiter);
    return true;
}

void waiters_add(struct call *call, struct waiter waiter)
{
    struct media *media = call->services->media;
    struct waiter *own = xmalloc(sizeof *own);
    *own = waiter;
    own->deferred = call_defer(call, false);
    if (!try_waiter(media, own, uv_hrtime()))
        list_add(&call->services->waiters, own);
}

void waiters_retry(struct services *services)
{
    size_t kept = 0;
    uint64_t round_ns = uv_hrtime();
    list_each (waiter, &services->waiters)
        if (!try_waiter(services->media, *waiter, round_ns))
            services->waiters.items[kept++] = *waiter;
    services->waiters.count = kept;
}
