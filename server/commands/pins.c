#include "server/commands/pins.h"

struct pin {
    uv_work_t release;
    const struct registry *registry;
    uint64_t lapses_ms;
};

static void release(uv_work_t *work)
{
    shared_unref(((struct pin *)work)->registry);
}

static void on_released(uv_work_t *work, int status)
{
    (void)status;
    free(work);
}

/* Off the loop, since this may be the last reference to a generation. */
static void drop_oldest(struct pins *pins)
{
    uv_queue_work(pins->expiry.loop, &pins->all.items[0]->release, release, on_released);
    list_drop_front(&pins->all, 1);
}

static void drop_lapsed(uv_timer_t *expiry)
{
    struct pins *pins = expiry->data;
    uint64_t now = uv_now(expiry->loop);
    while (pins->all.count > MAX_PINS || (pins->all.count && pins->all.items[0]->lapses_ms <= now))
        drop_oldest(pins);
    if (pins->all.count)
        uv_timer_start(expiry, drop_lapsed, pins->all.items[0]->lapses_ms - now, 0);
}

void pins_init(struct pins *pins, uv_loop_t *loop)
{
    uv_timer_init(loop, &pins->expiry);
    pins->expiry.data = pins;
}

void pins_close(struct pins *pins)
{
    while (pins->all.count)
        drop_oldest(pins);
    list_clear(&pins->all);
    uv_close((uv_handle_t *)&pins->expiry, NULL);
}

void pins_keep(struct pins *pins, const struct registry *registry)
{
    struct pin *pin = NULL;
    size_t kept = 0;
    list_each (other, &pins->all) {
        if ((*other)->registry->generation == registry->generation)
            pin = *other;
        else
            pins->all.items[kept++] = *other;
    }
    pins->all.count = kept;
    if (!pin) {
        pin = xcalloc(1, sizeof *pin);
        pin->registry = shared_ref(registry);
    }
    pin->lapses_ms = uv_now(pins->expiry.loop) + (uint64_t)PIN_SECONDS * 1000;
    list_add(&pins->all, pin);
    drop_lapsed(&pins->expiry);
}

const struct registry *pins_find(const struct pins *pins, uint64_t generation)
{
    list_each (pin, &pins->all)
        if ((*pin)->registry->generation == generation)
            return (*pin)->registry;
    return NULL;
}
