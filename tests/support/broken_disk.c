/* Preloaded into the daemon, to fail its writes as a disk would. The file that BROKEN_DISK names
 * holds a count and an errno value: after that many more calls, the rest fail with it. If the value
 * is negated, only one does. With errno 0 the process is killed instead. A count below zero fails
 * nothing. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

struct plan {
    int calls_left;
    int failure;
};

/* Read and changed in one step, or a thread could pair the old count with the new failure. */
static _Atomic struct plan *plan;

__attribute__((constructor)) static void map_plan(void)
{
    const char *path = getenv("BROKEN_DISK");
    int file = path ? open(path, O_RDWR) : -1;
    plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (plan == MAP_FAILED)
        abort();
    close(file);
}

static int fails(void)
{
    struct plan now = *plan;
    while (now.calls_left > 0 || (now.calls_left == 0 && now.failure < 0)) {
        struct plan next = { .calls_left = now.calls_left - 1, .failure = now.failure };
        if (atomic_compare_exchange_weak(plan, &now, next))
            break;
    }
    if (now.calls_left == 0 && !now.failure)
        kill(getpid(), SIGKILL);
    return now.calls_left == 0 ? errno = abs(now.failure) : 0;
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    return fails() ? -1 : syscall(SYS_pwrite64, fd, buf, n, offset);
}

int fsync(int fd)
{
    return fails() ? -1 : (int)syscall(SYS_fsync, fd);
}

int fdatasync(int fildes)
{
    return fails() ? -1 : (int)syscall(SYS_fdatasync, fildes);
}

int unlink(const char *name)
{
    return fails() ? -1 : unlinkat(AT_FDCWD, name, 0);
}

int renameat(int oldfd, const char *old, int newfd, const char *new)
{
    return fails() ? -1 : (int)syscall(SYS_renameat2, oldfd, old, newfd, new, 0);
}

int linkat(int fromfd, const char *from, int tofd, const char *to, int flags)
{
    return fails() ? -1 : (int)syscall(SYS_linkat, fromfd, from, tofd, to, flags);
}

int mkdirat(int fd, const char *path, mode_t mode)
{
    return fails() ? -1 : (int)syscall(SYS_mkdirat, fd, path, mode);
}
