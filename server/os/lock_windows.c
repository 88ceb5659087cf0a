#include "server/os/lock.h"

#include "packs/disk/handles_windows.h"

#include <errno.h>

/* Locked bytes cannot be read, so these lie far beyond the holder's id. The second is for those who
 * only want to know, since they can tell only by taking it for a moment. */
enum {
    LOCK_BYTE = 1 << 30,
    WITNESS_BYTE,
};

enum {
    MAX_ID_BYTES = 23
};

struct lock {
    HANDLE file;
};

static bool lock_byte(HANDLE file, DWORD offset, DWORD flags)
{
    return LockFileEx(file, flags, 0, 1, 0, &(OVERLAPPED){ .Offset = offset });
}

static int open_or_make(const char *path, HANDLE *out)
{
    struct handle_place place = { .name = path };
    struct handle file;
    if (handle_create(place, PATH_FILE, out) == 0)
        CloseHandle(*out);
    int failure = handle_open(place, GENERIC_READ | GENERIC_WRITE, LINKS_NOT_FOLLOWED, &file);
    *out = file.raw;
    return failure;
}

static void write_id(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION facts;
    char id[MAX_ID_BYTES + 1];
    snprintf(id, sizeof id, "%lu", GetCurrentProcessId());
    if (GetFileInformationByHandle(file, &facts) && facts.nNumberOfLinks == 1 && SetEndOfFile(file))
        handle_append(file, text_of(id));
}

struct lock *lock_take(const char *path, char **holder, struct error *error)
{
    HANDLE file;
    int failure = open_or_make(path, &file);
    if (!failure &&
        lock_byte(file, LOCK_BYTE, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY)) {
        lock_byte(file, WITNESS_BYTE, LOCKFILE_EXCLUSIVE_LOCK);
        write_id(file);
        struct lock *lock = xmalloc(sizeof *lock);
        lock->file = file;
        return lock;
    }
    int refusal = failure ? failure : errno_from_windows(GetLastError());
    if (!failure && refusal == EBUSY) {
        struct buffer id = { 0 };
        handle_read(file, 0, MAX_ID_BYTES, &id);
        *holder = xstrdup(id.length ? buffer_string(&id) : "unknown");
        buffer_clear(&id);
    } else {
        error_set(error, "cannot lock %s: %s", path, errno_text(refusal));
    }
    handle_close(file);
    return NULL;
}

bool lock_is_held(const char *path)
{
    struct handle file;
    if (handle_open_file((struct handle_place){ .name = path }, LINKS_NOT_FOLLOWED, &file) != 0)
        return false;
    bool is_free = lock_byte(file.raw, WITNESS_BYTE, LOCKFILE_FAIL_IMMEDIATELY);
    bool is_held = !is_free && GetLastError() == ERROR_LOCK_VIOLATION;
    if (is_free)
        UnlockFile(file.raw, WITNESS_BYTE, 0, 1, 0);
    CloseHandle(file.raw);
    return is_held;
}

/* Closing alone may leave the bytes locked for a while. */
void lock_release(struct lock *lock)
{
    if (!lock)
        return;
    UnlockFile(lock->file, WITNESS_BYTE, 0, 1, 0);
    UnlockFile(lock->file, LOCK_BYTE, 0, 1, 0);
    CloseHandle(lock->file);
    free(lock);
}
