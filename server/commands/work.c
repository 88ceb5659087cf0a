#include "server/commands/work.h"

#include "server/commands/handlers.h"
#include "server/commands/services.h"

static void work_on_loop(struct call *call, const struct work *work)
{
    work->step(call);
    if (work->conclude && !reply_is_begun(&call->reply))
        work->conclude(call);
    if (call->world)
        universe_leave_world(&call->services->universe, call->world);
}

void call_work(struct call *call, struct work work)
{
    void *given = call->subject;
    call->subject = work.subject;
    if (work.is_slow || call_bytes(call) > SLOW_CHECK_BYTE_COUNT)
        deferred_prepare(call_defer(call, false), work.step, work.conclude,
                         claim_take(call->services, work.claim, call->world));
    else
        work_on_loop(call, &work);
    shared_unref(call->subject);
    call->subject = given;
    call->world = NULL;
}

static void listing_clear(void *object)
{
    table_clear(&((struct listing *)object)->table);
}

void call_list(struct call *call, const struct table *table, command_handler *step)
{
    struct listing *listing = shared_new(sizeof *listing, listing_clear);
    listing->table = table_share(table);
    call_work(call, (struct work){ listing, table->count > SLOW_ITEM_COUNT, .step = step });
}
