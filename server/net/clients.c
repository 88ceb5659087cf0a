#include "server/net/clients.h"

#include "server/net/client.h"
#include "server/os/clock.h"
#include "server/os/log.h"

enum {
    SWEEP_MS = 1000
};

void clients_init(struct clients *clients, uv_loop_t *loop)
{
    clients->loop = loop;
    uv_idle_init(loop, &clients->turns);
    uv_timer_init(loop, &clients->sweeper);
    clients->turns.data = clients->sweeper.data = clients;
}

void clients_close(struct clients *clients)
{
    while (clients->all.count)
        client_close(clients->all.items[clients->all.count - 1]);
    list_clear(&clients->all);
    shared_list_clear(&clients->waiting);
    buffer_clear(&clients->spare_output);

    uv_close((uv_handle_t *)&clients->turns, NULL);
    uv_close((uv_handle_t *)&clients->sweeper, NULL);
}

static int compare_id(const void *id, const void *client)
{
    return COMPARE(*(const uint64_t *)id, (*(struct client *const *)client)->id);
}

static struct client **find_slot(const struct clients *clients, uint64_t id)
{
    const client_list *all = &clients->all;
    return all->count ? bsearch(&id, all->items, all->count, sizeof *all->items, compare_id) : NULL;
}

struct client *clients_find(const struct clients *clients, uint64_t id)
{
    struct client **slot = find_slot(clients, id);
    return slot ? *slot : NULL;
}

void clients_remove(struct clients *clients, struct client *client)
{
    struct client **slot = find_slot(clients, client->id);
    struct client **last = clients->all.items + --clients->all.count;
    memmove(slot, slot + 1, (size_t)(last - slot) * sizeof *slot);
    clients->held_bytes -= client->held_bytes;
    client->held_bytes = 0;
}

/* Those whose turn has not come within a tick wait until the loop has looked for new requests. */
static void give_turns(uv_idle_t *handle)
{
    struct clients *clients = handle->data;
    client_list *waiting = &clients->waiting;
    size_t due = waiting->count;
    size_t served = 0;
    for (uint64_t tick = clock_tick(); served < due && (!served || clock_tick() == tick);) {
        struct client *client = waiting->items[served++];
        client->is_scheduled = false;
        client_run(client);
        shared_unref(client);
    }
    list_drop_front(waiting, served);
    if (!waiting->count)
        uv_idle_stop(handle);
}

void clients_schedule(struct clients *clients, struct client *client)
{
    if (client->is_scheduled || client->phase == CLIENT_CLOSED)
        return;
    client->is_scheduled = true;
    list_add(&clients->waiting, shared_ref(client));
    uv_idle_start(&clients->turns, give_turns);
}

static void sweep(uv_timer_t *timer)
{
    struct clients *clients = timer->data;
    bool is_needed = false;
    /* Backwards, because closing a client moves those after it. */
    for (size_t i = clients->all.count; i--;)
        is_needed = client_sweep(clients->all.items[i]) || is_needed;
    if (!is_needed)
        uv_timer_stop(timer);
}

void clients_start_sweeping(struct clients *clients)
{
    if (!uv_is_active((uv_handle_t *)&clients->sweeper))
        uv_timer_start(&clients->sweeper, sweep, SWEEP_MS, SWEEP_MS);
}

void clients_account(struct clients *clients, struct client *client, size_t held_bytes)
{
    clients->held_bytes += held_bytes - client->held_bytes;
    client->held_bytes = held_bytes;
    while (clients->held_bytes > clients->limits.total_queue_bytes) {
        struct client *largest = clients->all.items[0];
        list_each (other, &clients->all)
            largest = (*other)->held_bytes > largest->held_bytes ? *other : largest;
        log_line("warning: limit: dropped client %llu, which held %zu bytes, because all clients "
                 "together are over limits.total_queue_bytes",
                 (unsigned long long)largest->id, largest->held_bytes);
        client_close(largest);
    }
}
