/* Ctrl+C, Ctrl+Break and the closing of the window all ask to stop. Nothing asks to reload. */
#include "server/os/signals.h"

#include "codecs/base/heap.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Windows calls the handler on a thread of its own. */
static SRWLOCK lock = SRWLOCK_INIT;
static struct signals *listener;
static bool has_loop;
static atomic_ulong last_event;

static BOOL WINAPI on_control(DWORD event)
{
    AcquireSRWLockExclusive(&lock);
    if (!has_loop)
        TerminateProcess(GetCurrentProcess(), 0);
    atomic_store(&last_event, event);
    if (listener)
        uv_async_send(&listener->async);
    ReleaseSRWLockExclusive(&lock);
    /* The window is closing, and Windows ends the process when this returns. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void signals_catch_early(void)
{
    SetConsoleCtrlHandler(on_control, TRUE);
}

static void on_arrival(uv_async_t *async)
{
    const struct signals *signals = async->data;
    DWORD event = atomic_load(&last_event);
    signals->on_stop(signals->context, event == CTRL_C_EVENT       ? "Ctrl+C"
                                       : event == CTRL_BREAK_EVENT ? "Ctrl+Break"
                                                                   : "the closing of its window");
}

static void listen_with(struct signals *signals)
{
    AcquireSRWLockExclusive(&lock);
    has_loop = true;
    listener = signals;
    ReleaseSRWLockExclusive(&lock);
}

void signals_start(struct signals *signals, uv_loop_t *loop)
{
    if (uv_async_init(loop, &signals->async, on_arrival) != 0)
        out_of_memory();
    signals->async.data = signals;
    listen_with(signals);
    /* The last to be set is asked first, and libuv has set one of its own by now. */
    SetConsoleCtrlHandler(on_control, TRUE);
}

void signals_close(struct signals *signals)
{
    listen_with(NULL);
    uv_close((uv_handle_t *)&signals->async, NULL);
}
