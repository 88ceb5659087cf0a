/* Preloaded into the daemon, to hold a load up. Opening a file named Stall.json waits for as long
 * as someone has a lock on the file that STALLED_DISK names. */
#include <linux/fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int openat64(int folder, const char *name, int flags, unsigned mode);

int openat64(int folder, const char *name, int flags, unsigned mode)
{
    const char *lock = getenv("STALLED_DISK");
    if (lock && strcmp(name, "Stall.json") == 0) {
        long file = syscall(SYS_openat, AT_FDCWD, lock, O_RDONLY | O_CLOEXEC);
        syscall(SYS_flock, file, LOCK_SH);
        syscall(SYS_close, file);
    }
    return (int)syscall(SYS_openat, folder, name, flags, mode);
}
