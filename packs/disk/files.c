#include "packs/disk/files.h"

#include "codecs/base/hash.h"
#include "packs/zone.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

static int64_t nanoseconds(struct timespec time)
{
    /* Wraps for absurd dates, which are only ever compared. */
    return (int64_t)((uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec);
}

static int64_t age_of(struct timespec time)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)((uint64_t)nanoseconds(now) - (uint64_t)nanoseconds(time));
}

struct stamp stamp_from(const uint64_t facts[4])
{
    return (struct stamp){ hash_text((struct text){ (const char *)facts, 4 * sizeof *facts }, 0) |
                           1 };
}

struct stamp stamp_of(const struct stat *status)
{
    /* Times move with the kernel's tick, or in steps of up to two seconds on some file systems. */
    int64_t step = status->st_ctim.tv_nsec ? 20 * MILLISECOND : 2 * SECOND;
    int64_t age = age_of(status->st_ctim);
    if (age < step && age > -step)
        return (struct stamp){ 0 };
    return stamp_from((uint64_t[]){ status->st_ino, (uint64_t)status->st_size,
                                    (uint64_t)nanoseconds(status->st_mtim),
                                    (uint64_t)nanoseconds(status->st_ctim) });
}

bool stamps_equal(struct stamp a, struct stamp b)
{
    return a.digest && a.digest == b.digest;
}

/* Linux before 5.6, and some sandboxes, refuse this. */
static int open_in_one_step(int root, struct text path)
{
    char *whole = text_copy(path);
    struct open_how how = { O_RDONLY | O_DIRECTORY | O_CLOEXEC,
                            .resolve = RESOLVE_NO_SYMLINKS | RESOLVE_BENEATH };
    int folder = (int)syscall(SYS_openat2, root, whole, &how, sizeof how);
    free(whole);
    return folder;
}

int folder_open_below(int root, struct text path, bool creates)
{
    int folder = open_in_one_step(root, path);
    if (folder >= 0)
        return folder;
    folder = fcntl(root, F_DUPFD_CLOEXEC, 0);
    while (folder >= 0 && path.length) {
        char *name = text_copy(text_cut(&path, '/'));
        int refusal = creates && mkdirat(folder, name, 0777) != 0 ? errno : 0;
        if (creates && !refusal)
            fsync(folder);
        int inner = openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        int failure = errno == ENOENT && refusal ? refusal : errno;
        free(name);
        close(folder);
        folder = inner;
        errno = failure;
    }
    return folder;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct folder_entry *)a)->name, ((const struct folder_entry *)b)->name);
}

int folder_list(int folder, folder_listing *listing)
{
    int own = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *stream = own < 0 ? NULL : fdopendir(own);
    int failure = errno;
    if (!stream) {
        if (own >= 0)
            close(own);
        return failure;
    }
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry)
            break;
        if (!name_is_litter(text_of(entry->d_name)))
            list_add(listing, (struct folder_entry){ xstrdup(entry->d_name), entry->d_type });
    }
    failure = errno;
    closedir(stream);
    list_sort(listing, compare_entries);
    return failure;
}

bool folder_listing_has(const folder_listing *listing, const char *name)
{
    return listing->count && bsearch(&(struct folder_entry){ .name = (char *)name }, listing->items,
                                     listing->count, sizeof *listing->items, compare_entries);
}

void folder_listing_clear(folder_listing *listing)
{
    list_each (entry, listing)
        free(entry->name);
    list_clear(listing);
}

static int read_whole(int file, size_t expected, size_t max_bytes, struct buffer *out)
{
    out->length = 0;
    for (size_t room = expected + 1; out->length <= max_bytes; room = 65536) {
        ssize_t count = read(file, buffer_reserve(out, room), room);
        if (count < 0 && errno != EINTR)
            return errno;
        out->length += count > 0 ? (size_t)count : 0;
        if (!count || (count > 0 && out->length == expected))
            return 0;
    }
    return EFBIG;
}

int file_read(int folder, const char *name, size_t max_bytes, struct buffer *out,
              struct stamp *stamp)
{
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return errno;
    struct stat status;
    int failure = fstat(file, &status) == 0 ? 0 : errno;
    if (!failure && !S_ISREG(status.st_mode))
        failure = EINVAL;
    if (!failure) {
        size_t size = (size_t)status.st_size;
        struct stamp taken = stamp_of(&status);
        failure = size > max_bytes ? EFBIG : read_whole(file, size, max_bytes, out);
        if (!failure || failure == EFBIG)
            *stamp = taken;
    }
    close(file);
    return failure;
}

static int read_prefix(int folder, const char *name, size_t length, struct buffer *out)
{
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    ssize_t count = file < 0 ? -1 : pread(file, buffer_reserve(out, length), length, 0);
    int failure = count < 0 ? errno : 0;
    out->length = count < 0 ? 0 : (size_t)count;
    if (file >= 0)
        close(file);
    return failure;
}

int file_read_below(const char *root, struct text path, size_t max_bytes, bool is_prefix,
                    struct buffer *out)
{
    struct text last = text_last_step(path);
    int top = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int folder = top < 0 ? -1 : folder_open_below(top, text_between(path.data, last.data), false);
    int failure = errno;
    char *name = text_copy(last);
    out->length = 0;
    if (folder >= 0) {
        failure = is_prefix ? read_prefix(folder, name, max_bytes, out)
                            : file_read(folder, name, max_bytes, out, &(struct stamp){ 0 });
        close(folder);
    }
    if (top >= 0)
        close(top);
    free(name);
    return failure;
}

bool file_comes_back(int folder, const char *name, size_t grace_ms, size_t *budget_ms)
{
    struct stat status;
    if (fstat(folder, &status) != 0)
        return false;
    int64_t age_ms = age_of(status.st_ctim) / MILLISECOND;
    /* Counting pauses, and not reading the clock, bounds the wait even if the clock jumps. */
    for (int64_t waited = age_ms > 0 ? age_ms : 0;; waited += 2) {
        if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            return true;
        if (waited >= (int64_t)grace_ms || *budget_ms < 2)
            return false;
        nanosleep(&(struct timespec){ .tv_nsec = 2 * MILLISECOND }, NULL);
        *budget_ms -= 2;
    }
}

char *path_outer_folder(const char *path)
{
    return xformat("%.*s.", (int)(text_last_step(text_of(path)).data - path), path);
}

bool path_comes_back(const char *path, size_t grace_ms, size_t *budget_ms)
{
    if (access(path, F_OK) == 0)
        return true;
    const char *name = text_last_step(text_of(path)).data;
    char *outer = path_outer_folder(path);
    int folder = open(outer, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(outer);
    bool is_back = folder >= 0 && file_comes_back(folder, name, grace_ms, budget_ms);
    if (folder >= 0)
        close(folder);
    return is_back;
}

bool paths_are_one_file(const char *a, const char *b)
{
    struct stat left;
    struct stat right;
    return stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

bool descriptors_check(struct error *error)
{
    int spare[8];
    size_t count = 0;
    while (count < COUNT_OF(spare) && (spare[count] = open("/", O_PATH | O_CLOEXEC)) >= 0)
        count++;
    bool ok = count == COUNT_OF(spare) || (errno != EMFILE && errno != ENFILE) ||
              error_set(error, "cannot read the packs: %s", errno_text(errno));
    while (count)
        close(spare[--count]);
    return ok;
}

bool folders_make(const char *path, struct error *error)
{
    char *partial = xstrdup(path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(partial, 0777);
    }
    free(partial);
    return mkdir(path, 0777) == 0 || errno == EEXIST ||
           error_set(error, "cannot create the folder %s: %s", path, errno_text(errno));
}
