#include "server/os/interruption.h"

#include <stdatomic.h>
#include <uv.h>

static atomic_bool has_come;

static BOOL WINAPI on_control(DWORD event)
{
    atomic_store(&has_come, true);
    /* The window is closing, and Windows ends the process when this returns. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void interruption_defer(void)
{
    SetConsoleCtrlHandler(on_control, TRUE);
}

bool interruption_has_come(void)
{
    return atomic_load(&has_come);
}
