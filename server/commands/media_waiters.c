#include "server/commands/media_waiters.h"

#include "server/daemon.h"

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
    struct media *media = call->daemon->media;
    struct waiter *own = xmalloc(sizeof *own);
    *own = waiter;
    own->deferred = call_defer(call, false);
    if (!try_waiter(media, own))
        list_add(&media->waiters, own);
}

void waiters_retry(struct media *media)
{
    size_t kept = 0;
    list_each (waiter, &media->waiters)
        if (!try_waiter(media, *waiter))
            media->waiters.items[kept++] = *waiter;
    media->waiters.count = kept;
}
