/* Windows' timers are coarser than any delay that is asked for, so it rings at once. */
#include "server/os/bell.h"

#include "codecs/base/heap.h"

struct bell {
    uv_async_t async;
    void (*on_ring)(void *context);
    void *context;
};

static void on_woken(uv_async_t *handle)
{
    const struct bell *bell = handle->data;
    bell->on_ring(bell->context);
}

struct bell *bell_new(uv_loop_t *loop, void (*on_ring)(void *context), void *context)
{
    struct bell *bell = xmalloc(sizeof *bell);
    *bell = (struct bell){ .async.data = bell, .on_ring = on_ring, .context = context };
    if (uv_async_init(loop, &bell->async, on_woken) != 0)
        out_of_memory();
    return bell;
}

void bell_ring(struct bell *bell, long delay_ns)
{
    (void)delay_ns;
    uv_async_send(&bell->async);
}

static void on_closed(uv_handle_t *handle)
{
    free(handle->data);
}

void bell_close(struct bell *bell)
{
    uv_close((uv_handle_t *)&bell->async, on_closed);
}
