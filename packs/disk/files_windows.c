#include "packs/disk/files.h"

#include "packs/disk/handles_windows.h"
#include "packs/disk/paths_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

enum {
    READ_BYTES = 64 << 10
};

static struct handle_place at(const char *path)
{
    return (struct handle_place){ .name = path };
}

char *path_real(const char *path)
{
    struct handle opened;
    if (handle_open(at(path), 0, LINKS_FOLLOWED, &opened) != 0)
        return NULL;
    DWORD room = GetFinalPathNameByHandleW(opened.raw, NULL, 0, 0) + 1;
    wchar_t *wide = xcalloc(room, sizeof *wide);
    DWORD length = GetFinalPathNameByHandleW(opened.raw, wide, room, 0);
    char *real = length && length < room ? text_narrow(wide, length) : NULL;
    free(wide);
    CloseHandle(opened.raw);
    if (!real)
        return NULL;
    string_replace(&real, path_resolve(NULL, text_of(real)));
    /* We have just been there, by a drive's letter or the working folder. */
    path_allow_share(text_of(real));
    return real;
}

char *link_target(const char *path)
{
    if (path_kind(path, LINKS_NOT_FOLLOWED) != PATH_LINK)
        return NULL;
    uv_fs_t request;
    char *target = uv_fs_readlink(NULL, &request, path, NULL) < 0 ? NULL : xstrdup(request.ptr);
    uv_fs_req_cleanup(&request);
    if (target)
        path_respell(target);
    return target;
}

int file_remove(const char *path)
{
    return place_remove(at(path), PATH_FILE);
}

int file_rename(const char *from, const char *to)
{
    return place_name(at(from), at(to), NAMING_REPLACES);
}

int folder_make(const char *path)
{
    /* Also "." and a drive, whose names could not be given to a new one. */
    if (path_kind(path, LINKS_NOT_FOLLOWED) != PATH_MISSING)
        return EEXIST;
    HANDLE made;
    char *tidy = path_resolve(NULL, text_of(path));
    int failure = handle_create(at(tidy), PATH_FOLDER, &made);
    handle_close(made);
    free(tidy);
    return failure;
}

static int open_named(const char *path, HANDLE *out)
{
    struct handle opened;
    int failure = handle_open(at(path), FILE_READ_DATA, LINKS_FOLLOWED, &opened);
    *out = opened.raw;
    if (opened.status.kind != PATH_FOLDER)
        return failure;
    CloseHandle(opened.raw);
    return EISDIR;
}

int file_read_named(const char *path, size_t max_bytes, struct buffer *out)
{
    HANDLE file;
    int failure = open_named(path, &file);
    if (failure)
        return failure;
    size_t start = out->length;
    size_t before;
    do {
        before = out->length;
        failure = handle_read(file, before - start, READ_BYTES, out);
    } while (!failure && out->length > before && out->length <= max_bytes);
    CloseHandle(file);
    return failure ? failure : out->length > max_bytes ? EFBIG : 0;
}

int file_open(const char *path, FILE **out)
{
    HANDLE file;
    int failure = open_named(path, &file);
    *out = NULL;
    return failure ? failure : handle_to_stream(file, out);
}

int64_t file_seek_tail(FILE *file, size_t length)
{
    int64_t size = _filelengthi64(_fileno(file));
    int64_t start = size > (int64_t)length ? size - (int64_t)length : 0;
    return _fseeki64(file, start, SEEK_SET) == 0 ? start : -1;
}

/* Takes over the descriptor. */
static int put_under(FILE *file, int descriptor)
{
    if (descriptor < 0)
        return EMFILE;
    int failure = _dup2(descriptor, _fileno(file)) == 0 ? 0 : EMFILE;
    _close(descriptor);
    return failure;
}

void file_let_go(FILE *file, struct file_status *was)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library keeps handles as numbers.
    handle_status((HANDLE)_get_osfhandle(_fileno(file)), was);
    put_under(file, _open("NUL", _O_RDONLY | _O_BINARY));
}

int file_take_again(FILE *file, const char *path, const struct file_status *was)
{
    struct handle now;
    int failure = handle_open_file(at(path), LINKS_FOLLOWED, &now);
    if (failure)
        return failure;
    if (!file_identities_equal(now.status.identity, was->identity) ||
        now.status.size != was->size || now.status.modified_ns != was->modified_ns) {
        CloseHandle(now.raw);
        return EAGAIN;
    }
    int descriptor = _open_osfhandle((intptr_t)now.raw, _O_RDONLY);
    if (descriptor < 0)
        CloseHandle(now.raw);
    failure = put_under(file, descriptor);
    rewind(file);
    return failure;
}

/* A process may have millions of handles. */
bool descriptors_check(struct error *error)
{
    (void)error;
    return true;
}
