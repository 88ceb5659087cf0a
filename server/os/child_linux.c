#include "server/os/child.h"

#include "codecs/base/list.h"
#include "server/os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_BYTES = 64 << 10,
    NICENESS = 10,
};

static int wait_for(const struct channel *channel, short event)
{
    struct pollfd watched[] = { { channel->socket, event, 0 }, { channel->cancel, POLLIN, 0 } };
    uint64_t now = clock_ms();
    if (channel->deadline_ms && channel->deadline_ms <= now)
        return ETIMEDOUT;
    poll(watched, COUNT_OF(watched), channel->deadline_ms ? (int)(channel->deadline_ms - now) : -1);
    return watched[1].revents ? ECANCELED : 0;
}

int channel_send(const struct channel *channel, struct text bytes)
{
    int failure = 0;
    while (bytes.length && !failure) {
        ssize_t count =
            send(channel->socket, bytes.data, bytes.length, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count >= 0)
            bytes = text_from(bytes, (size_t)count);
        else
            failure = errno == EAGAIN ? wait_for(channel, POLLOUT) : EPIPE;
    }
    return failure;
}

int channel_receive(const struct channel *channel, struct buffer *in, size_t length)
{
    int failure = 0;
    while (in->length < length && !(failure = wait_for(channel, POLLIN))) {
        size_t room = length - in->length > READ_BYTES ? length - in->length : READ_BYTES;
        ssize_t count = recv(channel->socket, buffer_reserve(in, room), room, MSG_DONTWAIT);
        if (count == 0 || (count < 0 && errno != EAGAIN))
            return EPIPE;
        in->length += count > 0 ? (size_t)count : 0;
    }
    return failure;
}

int cancel_new(void)
{
    int cancel = eventfd(0, EFD_CLOEXEC);
    if (cancel < 0)
        out_of_memory();
    return cancel;
}

void cancel_all_waits(int cancel)
{
    eventfd_write(cancel, 1);
}

void cancel_free(int cancel)
{
    close(cancel);
}

/* posix_spawn copies no page tables, as fork would, so only this thread waits for it. */
static int spawn(int socket, pid_t *process)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t traits;
    sigset_t signals;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__
    /* Some libraries print what they find in a file. */
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
#endif
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_init(&traits);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&traits, &signals);
    posix_spawnattr_setflags(&traits, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    /* This path still leads to the running program after an upgrade has replaced its file. */
    int failure = posix_spawn(process, "/proc/self/exe", &files, &traits,
                              (char *[]){ "assetd", CHILD_FLAG, NULL }, environ);
    posix_spawnattr_destroy(&traits);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

int child_start(struct child *child)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    int failure = spawn(ends[1], &child->process);
    close(ends[1]);
    child->channel.socket = ends[0];
    if (failure) {
        close(ends[0]);
        child->process = 0;
    }
    return failure;
}

bool child_is_idle(const struct child *child)
{
    return child->process &&
           recv(child->channel.socket, &(char){ 0 }, 1, MSG_DONTWAIT | MSG_PEEK) < 0;
}

struct child_ending child_end(struct child *child)
{
    int status = 0;
    if (child->process) {
        kill(-child->process, SIGKILL);
        while (waitpid(child->process, &status, 0) < 0 && errno == EINTR)
            continue;
        close(child->channel.socket);
    }
    child->process = 0;
    if (!WIFSIGNALED(status))
        return (struct child_ending){ 0 };
    return (struct child_ending){ .has_aborted = WTERMSIG(status) == SIGABRT,
                                  .signal_name = sigabbrev_np(WTERMSIG(status)) };
}

struct channel child_begin(const char *name)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, name);
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    setpriority(PRIO_PROCESS, 0, NICENESS);
    return (struct channel){ .socket = STDIN_FILENO, .cancel = -1 };
}

/* A sanitizer reserves terabytes. */
void child_limit_memory(size_t bytes, bool is_for_good)
{
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__
    static size_t in_force;
    struct rlimit limit;
    if (bytes == in_force && !is_for_good)
        return;
    in_force = bytes;
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    limit.rlim_max = is_for_good ? limit.rlim_cur : limit.rlim_max;
    setrlimit(RLIMIT_DATA, &limit);
#else
    (void)bytes;
    (void)is_for_good;
#endif
}
