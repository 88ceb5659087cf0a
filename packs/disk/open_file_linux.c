#include "packs/disk/open_file.h"

#include "packs/disk/files.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <uv.h>

struct open_file {
    uv_file descriptor;
};

static int open_with(const char *path, int flags, struct open_file **out)
{
    uv_fs_t request;
    int result = uv_fs_open(NULL, &request, path, flags | UV_FS_O_NOFOLLOW, 0666, NULL);
    uv_fs_req_cleanup(&request);
    *out = NULL;
    if (result < 0)
        return -result;
    *out = xmalloc(sizeof **out);
    (*out)->descriptor = result;
    return 0;
}

int open_file_open(const char *path, struct open_file **out)
{
    struct file_status status;
    int failure = open_with(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY, out);
    if (!*out || (open_file_status(*out, &status) == 0 && status.kind == PATH_FILE))
        return failure;
    open_file_close(*out);
    *out = NULL;
    return EINVAL;
}

int open_file_create(const char *path, struct open_file **out)
{
    const int flags = UV_FS_O_RDWR | UV_FS_O_CREAT | UV_FS_O_EXCL;
    int failure = open_with(path, flags, out);
    return failure == EEXIST && file_remove(path) == 0 ? open_with(path, flags, out) : failure;
}

void open_file_close(struct open_file *file)
{
    uv_fs_t request;
    if (file) {
        uv_fs_close(NULL, &request, file->descriptor, NULL);
        uv_fs_req_cleanup(&request);
    }
    free(file);
}

int open_file_put_in_place(const char *draft, const char *path)
{
    return file_rename(draft, path);
}

int open_file_append(struct open_file *file, struct text bytes)
{
    while (bytes.length) {
        uv_fs_t request;
        uv_buf_t piece = { .base = (char *)bytes.data, .len = bytes.length };
        int count = uv_fs_write(NULL, &request, file->descriptor, &piece, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        if (count < 0)
            return -count;
        bytes = text_from(bytes, (size_t)count);
    }
    return 0;
}

int open_file_read(const struct open_file *file, uint64_t offset, size_t length, struct buffer *out)
{
    while (length) {
        uv_fs_t request;
        uv_buf_t room = { .base = buffer_reserve(out, length), .len = length };
        int count = uv_fs_read(NULL, &request, file->descriptor, &room, 1, (int64_t)offset, NULL);
        uv_fs_req_cleanup(&request);
        if (count <= 0)
            return count ? -count : ENODATA;
        out->length += (size_t)count;
        offset += (size_t)count;
        length -= (size_t)count;
    }
    return 0;
}

static int64_t nanoseconds(uv_timespec_t time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

int open_file_status(const struct open_file *file, struct file_status *out)
{
    uv_fs_t request;
    int result = uv_fs_fstat(NULL, &request, file->descriptor, NULL);
    const uv_stat_t *status = &request.statbuf;
    *out = (struct file_status){ .kind = PATH_MISSING };
    if (result >= 0)
        *out = (struct file_status){
            .kind = S_ISREG(status->st_mode) ? PATH_FILE : PATH_OTHER,
            .identity = { .device = status->st_dev, .number = status->st_ino },
            .size = status->st_size,
            .modified_ns = nanoseconds(status->st_mtim),
            .changed_ns = nanoseconds(status->st_ctim),
        };
    uv_fs_req_cleanup(&request);
    return result < 0 ? -result : 0;
}

int open_file_map(const struct open_file *file, size_t length, struct text *out)
{
    *out = NO_TEXT;
    if (!length)
        return 0;
    void *bytes = mmap(NULL, length, PROT_READ, MAP_SHARED | MAP_POPULATE, file->descriptor, 0);
    if (bytes == MAP_FAILED)
        return errno;
    *out = (struct text){ bytes, length };
    return 0;
}

void open_file_unmap(struct text bytes)
{
    if (bytes.data)
        munmap((void *)bytes.data, bytes.length);
}
