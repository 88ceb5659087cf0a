#include "server/os/process.h"

#include <errno.h>
#include <linux/sched.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

void process_prepare(void)
{
    /* Without it, the C library looks at this file again for each entry of an archive. */
    setenv("TZ", ":/etc/localtime", 0);
}

/* With a short turn, Linux 6.12 and later wake the loop at once, even while a reload has all cores.
 * Other threads do not inherit it. The C library has no call for this. */
static void ask_for_short_turns(void)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime_ns, deadline_ns, period_ns;
    } traits = { 0 };
    if (syscall(SYS_sched_getattr, 0, &traits, sizeof traits, 0) != 0 ||
        traits.policy != SCHED_OTHER || traits.nice < 0)
        return;
    traits.flags = SCHED_FLAG_RESET_ON_FORK;
    traits.runtime_ns = 100000;
    syscall(SYS_sched_setattr, 0, &traits, 0);
}

void process_prepare_to_serve(void)
{
    signal(SIGPIPE, SIG_IGN);
    /* So that a limit on file size fails one write to the ledger, and not the process. */
    signal(SIGXFSZ, SIG_IGN);
    ask_for_short_turns();
}

void process_list_data_folders(string_list *out)
{
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data && *data)
        list_add(out, xstrdup(data));
    if (!home || !*home)
        return;
    list_add(out, xformat("%s/.local/share", home));
    /* The game's launcher is a Flatpak, and has one to itself. */
    list_add(out, xformat("%s/.var/app/com.hypixel.HytaleLauncher/data", home));
}

size_t process_descriptor_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

void process_raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

bool stdout_is_terminal(void)
{
    return isatty(STDOUT_FILENO);
}

bool stderr_is_terminal(void)
{
    return isatty(STDERR_FILENO);
}

void stderr_write(struct text text)
{
    while (text.length) {
        ssize_t count = write(STDERR_FILENO, text.data, text.length);
        if (count >= 0)
            text = text_from(text, (size_t)count);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){ STDERR_FILENO, POLLOUT, 0 }, 1, -1);
        else if (errno != EINTR)
            return;
    }
}

void service_notify(enum service_state state)
{
    static const char *const messages[] = { [SERVICE_READY] = "READY=1",
                                            [SERVICE_RELOADING] = "RELOADING=1",
                                            [SERVICE_STOPPING] = "STOPPING=1" };
    sd_notify(0, messages[state]);
}
