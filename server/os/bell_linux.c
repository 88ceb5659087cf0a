#include "server/os/bell.h"

#include "codecs/base/heap.h"

#include <sys/timerfd.h>
#include <unistd.h>

struct bell {
    int timer;
    uv_poll_t poll;
    void (*on_ring)(void *context);
    void *context;
};

static void on_readable(uv_poll_t *handle, int status, int events)
{
    (void)status;
    (void)events;
    const struct bell *bell = handle->data;
    uint64_t rings;
    if (read(bell->timer, &rings, sizeof rings) > 0)
        bell->on_ring(bell->context);
}

struct bell *bell_new(uv_loop_t *loop, void (*on_ring)(void *context), void *context)
{
    struct bell *bell = xmalloc(sizeof *bell);
    *bell = (struct bell){ .timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC),
                           .on_ring = on_ring,
                           .context = context };
    if (bell->timer < 0)
        out_of_memory();
    uv_poll_init(loop, &bell->poll, bell->timer);
    bell->poll.data = bell;
    uv_poll_start(&bell->poll, UV_READABLE, on_readable);
    return bell;
}

void bell_ring(struct bell *bell, long delay_ns)
{
    /* A time of 0 would stop the timer. */
    timerfd_settime(bell->timer, 0,
                    &(struct itimerspec){ .it_value.tv_nsec = delay_ns ? delay_ns : 1 }, NULL);
}

static void on_closed(uv_handle_t *handle)
{
    struct bell *bell = handle->data;
    close(bell->timer);
    free(bell);
}

void bell_close(struct bell *bell)
{
    uv_close((uv_handle_t *)&bell->poll, on_closed);
}
