/* libuv has no calls that start from an open folder, and a whole path could be led astray. */
#include "packs/disk/folder.h"

#include "packs/disk/names.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define AS_FOLDER (O_RDONLY | O_DIRECTORY | O_CLOEXEC)
/* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
#define AS_ANYTHING (O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

struct folder {
    int descriptor;
};

/* Takes what an open call has just returned. */
static int adopt(int descriptor, struct folder **out)
{
    *out = NULL;
    if (descriptor < 0)
        return errno;
    *out = xmalloc(sizeof **out);
    (*out)->descriptor = descriptor;
    return 0;
}

int folder_open(const char *path, struct folder **out)
{
    return adopt(open(path, AS_FOLDER), out);
}

int folder_open_child(const struct folder *folder, const char *name, struct folder **out)
{
    return adopt(openat(folder->descriptor, name, AS_FOLDER | O_NOFOLLOW), out);
}

/* Linux before 5.6, and some sandboxes, refuse this. */
static int open_in_one_step(const struct folder *root, struct text path)
{
    char *whole = text_copy(path);
    struct open_how how = { .flags = AS_FOLDER, .resolve = RESOLVE_NO_SYMLINKS | RESOLVE_BENEATH };
    int descriptor = (int)syscall(SYS_openat2, root->descriptor, whole, &how, sizeof how);
    free(whole);
    return descriptor;
}

static int create_child(const struct folder *folder, const char *name, struct folder **out)
{
    int refusal = mkdirat(folder->descriptor, name, 0777) == 0 ? 0 : errno;
    if (!refusal)
        folder_sync(folder);
    int failure = folder_open_child(folder, name, out);
    return failure == ENOENT && refusal ? refusal : failure;
}

int folder_open_below(const struct folder *root, struct text path, bool creates,
                      struct folder **out)
{
    int descriptor = open_in_one_step(root, path);
    if (descriptor >= 0)
        return adopt(descriptor, out);
    int failure = adopt(fcntl(root->descriptor, F_DUPFD_CLOEXEC, 0), out);
    while (*out && path.length) {
        struct folder *outer = *out;
        char *name = text_copy(text_cut(&path, '/'));
        failure = creates ? create_child(outer, name, out) : folder_open_child(outer, name, out);
        free(name);
        folder_close(outer);
    }
    return failure;
}

void folder_close(struct folder *folder)
{
    if (folder)
        close(folder->descriptor);
    free(folder);
}

const struct folder *folder_current(void)
{
    static const struct folder current = { .descriptor = AT_FDCWD };
    return &current;
}

static enum path_kind kind_of(mode_t mode)
{
    return S_ISREG(mode)    ? PATH_FILE
           : S_ISDIR(mode)  ? PATH_FOLDER
           : S_ISLNK(mode)  ? PATH_LINK
           : S_ISSOCK(mode) ? PATH_SOCKET
                            : PATH_OTHER;
}

static int64_t nanoseconds(struct timespec time)
{
    /* Wraps for absurd dates, which are only ever compared. */
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

/* Takes what a stat call has just returned. */
static int convert_status(int result, const struct stat *status, struct file_status *out)
{
    *out = (struct file_status){ .kind = PATH_MISSING };
    if (result != 0)
        return errno;
    *out = (struct file_status){ .kind = kind_of(status->st_mode),
                                 .identity = { .device = status->st_dev, .number = status->st_ino },
                                 .size = (uint64_t)status->st_size,
                                 .modified_ns = nanoseconds(status->st_mtim),
                                 .changed_ns = nanoseconds(status->st_ctim) };
    return 0;
}

static int descriptor_status(int descriptor, struct file_status *out)
{
    struct stat status;
    return convert_status(fstat(descriptor, &status), &status, out);
}

int folder_status(const struct folder *folder, struct file_status *out)
{
    return descriptor_status(folder->descriptor, out);
}

int folder_child_status(const struct folder *folder, const char *name, enum links links,
                        struct file_status *out)
{
    struct stat status;
    int flags = links == LINKS_FOLLOWED ? 0 : AT_SYMLINK_NOFOLLOW;
    return convert_status(fstatat(folder->descriptor, name, &status, flags), &status, out);
}

int path_open(const char *path, struct opened_path *out)
{
    *out = (struct opened_path){ 0 };
    int descriptor = open(path, AS_ANYTHING);
    if (descriptor < 0)
        return errno;
    descriptor_status(descriptor, &out->status);
    if (out->status.kind == PATH_FOLDER)
        return adopt(descriptor, &out->folder);
    if (out->status.kind != PATH_FILE)
        close(descriptor);
    else if (!(out->file = fdopen(descriptor, "r")))
        out_of_memory();
    return 0;
}

int folder_list_unsorted(const struct folder *folder, folder_listing *listing)
{
    int own = openat(folder->descriptor, ".", AS_FOLDER);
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
        if (name_is_litter(text_of(entry->d_name)))
            continue;
        enum path_kind kind =
            entry->d_type == DT_UNKNOWN ? PATH_UNKNOWN : kind_of((mode_t)DTTOIF(entry->d_type));
        list_add(listing, (struct folder_entry){ .name = xstrdup(entry->d_name), .kind = kind });
    }
    failure = errno;
    closedir(stream);
    return failure;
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

int folder_read_file(const struct folder *folder, const char *name, size_t max_bytes,
                     struct buffer *out, struct stamp *stamp)
{
    int file = openat(folder->descriptor, name, AS_ANYTHING | O_NOFOLLOW);
    if (file < 0)
        return errno;
    struct file_status status;
    int failure = descriptor_status(file, &status);
    if (!failure && status.kind != PATH_FILE)
        failure = EINVAL;
    if (!failure) {
        struct stamp taken = stamp_of(&status);
        failure = status.size > max_bytes ? EFBIG : read_whole(file, status.size, max_bytes, out);
        if (!failure || failure == EFBIG)
            *stamp = taken;
    }
    close(file);
    return failure;
}

int folder_open_file(const struct folder *folder, const char *name, FILE **out)
{
    *out = NULL;
    int file = openat(folder->descriptor, name, AS_ANYTHING | O_NOFOLLOW);
    if (file < 0)
        return errno;
    struct file_status status;
    if (descriptor_status(file, &status) != 0 || status.kind != PATH_FILE) {
        close(file);
        return EINVAL;
    }
    if (!(*out = fdopen(file, "r")))
        out_of_memory();
    return 0;
}

int folder_read_start(const struct folder *folder, const char *name, size_t length,
                      struct buffer *out)
{
    int file = openat(folder->descriptor, name, AS_ANYTHING | O_NOFOLLOW);
    ssize_t count = file < 0 ? -1 : pread(file, buffer_reserve(out, length), length, 0);
    int failure = count < 0 ? errno : 0;
    out->length = count < 0 ? 0 : (size_t)count;
    if (file >= 0)
        close(file);
    return failure;
}

static bool write_all(int file, struct text content)
{
    while (content.length) {
        ssize_t count = write(file, content.data, content.length);
        if (count < 0 && errno != EINTR)
            return false;
        content = text_from(content, count < 0 ? 0 : (size_t)count);
    }
    return true;
}

int folder_replace_file(const struct folder *folder, const char *name, struct text content)
{
    /* Hidden, so that no scan takes it for content. Two threads may write in one folder. */
    char draft[64];
    snprintf(draft, sizeof draft, ".assetd-%d.tmp", (int)gettid());
    folder_remove_file(folder, draft);
    int file = openat(folder->descriptor, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    struct stat old;
    if (fstatat(folder->descriptor, name, &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode))
        fchmod(file, old.st_mode & 0777);
    bool ok = write_all(file, content) && fsync(file) == 0 &&
              renameat(folder->descriptor, draft, folder->descriptor, name) == 0;
    int failure = ok ? 0 : errno;
    close(file);
    if (!ok)
        folder_remove_file(folder, draft);
    return failure;
}

int folder_remove_file(const struct folder *folder, const char *name)
{
    return unlinkat(folder->descriptor, name, 0) == 0 ? 0 : errno;
}

int folder_remove_child(const struct folder *folder, const char *name)
{
    return unlinkat(folder->descriptor, name, AT_REMOVEDIR) == 0 ? 0 : errno;
}

int folder_rename_file(const struct folder *folder, const char *from, const char *to)
{
    return renameat(folder->descriptor, from, folder->descriptor, to) == 0 ? 0 : errno;
}

int folder_link_file(const struct folder *folder, const char *name, const char *other_name)
{
    return linkat(folder->descriptor, name, folder->descriptor, other_name, 0) == 0 ? 0 : errno;
}

int folder_sync(const struct folder *folder)
{
    return fsync(folder->descriptor) != 0 && (errno == EIO || errno == ENOSPC || errno == EDQUOT)
               ? errno
               : 0;
}
