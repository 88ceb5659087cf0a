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

enum {
    SHORT_TURN_NS = 100000,
    LONG_TURN_NS = 5000000,
    /* Beside one busy program of the usual priority, that still leaves a quarter of a core. */
    NICENESS_TO_GIVE_WAY = 5,
};

/* The C library has no calls for this. */
struct scheduling {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime_ns, deadline_ns, period_ns;
};

/* Of this thread. False if the operator has chosen something else, which then stays. */
static bool has_usual_scheduling(struct scheduling *traits)
{
    return syscall(SYS_sched_getattr, 0, traits, sizeof *traits, 0) == 0 &&
           traits->policy == SCHED_OTHER && traits->nice >= 0;
}

/* With a short turn, Linux 6.12 and later wake the loop at once, even while a reload has all cores.
 * Other threads do not inherit it. */
static void ask_for_short_turns(void)
{
    struct scheduling traits = { 0 };
    if (!has_usual_scheduling(&traits))
        return;
    traits.flags = SCHED_FLAG_RESET_ON_FORK;
    traits.runtime_ns = SHORT_TURN_NS;
    syscall(SYS_sched_setattr, 0, &traits, 0);
}

/* A thread that wakes takes the core from one with a longer turn. So clients on this host, which
 * have the usual turn, get their answers at once too. */
void thread_give_way(void)
{
    struct scheduling traits = { 0 };
    if (!has_usual_scheduling(&traits))
        return;
    traits.nice += NICENESS_TO_GIVE_WAY;
    traits.runtime_ns = LONG_TURN_NS;
    syscall(SYS_sched_setattr, 0, &traits, 0);
}

void process_prepare_to_serve(void)
{
    signal(SIGPIPE, SIG_IGN);
    /* So that a limit on file size fails one write to the ledger, and not the process. */
    signal(SIGXFSZ, SIG_IGN);
    ask_for_short_turns();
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
