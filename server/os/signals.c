#include "server/os/signals.h"

#include "codecs/base/list.h"

static void on_signal(uv_signal_t *handle, int number)
{
    const struct signals *signals = handle->data;
    if (number == SIGHUP)
        signals->on_reload(signals->context);
    else
        signals->on_stop(signals->context, number == SIGINT ? "SIGINT" : "SIGTERM");
}

void signals_start(struct signals *signals, uv_loop_t *loop)
{
    static const int numbers[] = { SIGHUP, SIGINT, SIGTERM };
    for (size_t i = 0; i < COUNT_OF(signals->handles); i++) {
        uv_signal_t *handle = &signals->handles[i];
        uv_signal_init(loop, handle);
        handle->data = signals;
        if (numbers[i] != SIGHUP || signals->on_reload)
            uv_signal_start(handle, on_signal, numbers[i]);
    }
}

void signals_release(struct signals *signals)
{
    for (size_t i = 0; i < COUNT_OF(signals->handles); i++)
        uv_unref((uv_handle_t *)&signals->handles[i]);
}

void signals_close(struct signals *signals)
{
    for (size_t i = 0; i < COUNT_OF(signals->handles); i++)
        uv_close((uv_handle_t *)&signals->handles[i], NULL);
}
