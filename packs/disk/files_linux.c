#include "packs/disk/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

size_t path_root_length(struct text path)
{
    return text_starts_with(path, TEXT("/"));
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

int errno_from_uv(int result)
{
    return result < 0 ? -result : 0;
}
