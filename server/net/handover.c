#include "server/net/handover.h"

#include "server/net/client.h"

enum {
    /* From the last arrival, so that a connection that has long been silent delays nothing. */
    PATIENCE_MS = 1000,
    LOOK_EVERY_MS = 2,
};

static bool owes_an_answer(const struct handover *handover)
{
    if (uv_now(handover->clients->loop) >= handover->listeners->last_arrival_ms + PATIENCE_MS)
        return false;
    list_each (client, &handover->clients->all)
        if (!(*client)->was_answered || client_unsent_bytes(*client))
            return true;
    return false;
}

static void on_timer(uv_timer_t *timer)
{
    struct handover *handover = timer->data;
    if (owes_an_answer(handover))
        return;
    uv_close((uv_handle_t *)timer, NULL);
    handover->on_done(handover->context);
}

void handover_begin(struct handover *handover)
{
    handover->has_begun = true;
    if (!handover->listeners->inherited.count || !owes_an_answer(handover)) {
        handover->on_done(handover->context);
        return;
    }
    listeners_stop_accepting(handover->listeners);
    uv_timer_init(handover->clients->loop, &handover->timer);
    handover->timer.data = handover;
    uv_timer_start(&handover->timer, on_timer, LOOK_EVERY_MS, LOOK_EVERY_MS);
}
