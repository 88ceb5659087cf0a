#include "server/os/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define AS_IT_IS (O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

struct lock {
    int file;
};

static bool has_other_names(int file)
{
    struct stat status;
    return fstat(file, &status) != 0 || status.st_nlink > 1;
}

struct lock *lock_take(const char *path, char **holder, struct error *error)
{
    int file = open(path, O_RDWR | O_CREAT | AS_IT_IS, 0666);
    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0) {
        /* A second kind of lock, since only that can be seen without being taken. */
        fcntl(file, F_OFD_SETLK, &(struct flock){ .l_type = F_WRLCK });
        if (!has_other_names(file) && ftruncate(file, 0) == 0)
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

bool lock_is_held(const char *path)
{
    int file = open(path, O_RDONLY | AS_IT_IS);
    if (file < 0)
        return false;
    struct flock holder = { .l_type = F_RDLCK };
    bool is_held = fcntl(file, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
    close(file);
    return is_held;
}

void lock_release(struct lock *lock)
{
    if (lock)
        close(lock->file);
    free(lock);
}
