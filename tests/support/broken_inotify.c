/* Preloaded into the daemon, to stand in for hosts whose limits and mounts a test cannot change.
 * With BROKEN_INOTIFY=full no watch can be added. Otherwise each is accepted, and stays silent. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>

int inotify_add_watch(int fd, const char *name, uint32_t mask)
{
    (void)fd;
    (void)name;
    (void)mask;
    const char *mode = getenv("BROKEN_INOTIFY");
    errno = ENOSPC;
    return mode && strcmp(mode, "full") == 0 ? -1 : 1;
}
