#include "server/os/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

struct lock {
    int file;
};

struct lock *lock_take(const char *path, char **holder, struct error *error)
{
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0) {
        if (ftruncate(file, 0) == 0)
            dprintf(file, "%d", (int)getpid());
        struct lock *lock = xmalloc(sizeof *lock);
        lock->file = file;
        return lock;
    }
    char id[24] = "";
    if (errno == EWOULDBLOCK)
        *holder = xstrdup(read(file, id, sizeof id - 1) > 0 ? id : "unknown");
    else
        error_set(error, "cannot lock %s: %s", path, errno_text(errno));
    if (file >= 0)
        close(file);
    return NULL;
}

void lock_release(struct lock *lock)
{
    if (lock)
        close(lock->file);
    free(lock);
}
