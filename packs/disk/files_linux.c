#include "packs/disk/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

static int finish(uv_fs_t *request, int result)
{
    uv_fs_req_cleanup(request);
    return result < 0 ? -result : 0;
}

static char *finish_with_path(uv_fs_t *request, int result)
{
    char *path = result < 0 ? NULL : xstrdup(request->ptr);
    uv_fs_req_cleanup(request);
    return path;
}

char *path_real(const char *path)
{
    uv_fs_t request;
    return finish_with_path(&request, uv_fs_realpath(NULL, &request, path, NULL));
}

char *link_target(const char *path)
{
    uv_fs_t request;
    return finish_with_path(&request, uv_fs_readlink(NULL, &request, path, NULL));
}

int file_remove(const char *path)
{
    uv_fs_t request;
    return finish(&request, uv_fs_unlink(NULL, &request, path, NULL));
}

int file_rename(const char *from, const char *to)
{
    uv_fs_t request;
    return finish(&request, uv_fs_rename(NULL, &request, from, to, NULL));
}

int folder_make(const char *path)
{
    uv_fs_t request;
    return finish(&request, uv_fs_mkdir(NULL, &request, path, 0777, NULL));
}

int file_read_named(const char *path, size_t max_bytes, struct buffer *out)
{
    /* Opening must not wait for a writer, but reading has to wait for one that is there. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return errno;
    fcntl(file, F_SETFL, 0);
    ssize_t count;
    while ((count = read(file, buffer_reserve(out, 65536), 65536)) > 0 &&
           (out->length += (size_t)count) <= max_bytes)
        continue;
    int failure = count < 0 ? errno : count ? EFBIG : 0;
    if (!failure && !out->length && lseek(file, 0, SEEK_CUR) < 0)
        failure = ENODATA;
    close(file);
    return failure;
}

int file_open(const char *path, FILE **out)
{
    *out = fopen(path, "re");
    return *out ? 0 : errno;
}

int64_t file_seek_tail(FILE *file, size_t length)
{
    if (fseeko(file, -(off_t)length, SEEK_END) != 0)
        rewind(file);
    return ftello(file);
}

void file_let_go(FILE *file, struct file_status *was)
{
    (void)file;
    (void)was;
}

int file_take_again(FILE *file, const char *path, const struct file_status *was)
{
    (void)file;
    (void)path;
    (void)was;
    return 0;
}

size_t busy_files_met(void)
{
    return 0;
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
