#include "packs/disk/open_file.h"

#include "packs/disk/files.h"
#include "packs/disk/handles_windows.h"

#include <errno.h>

enum {
    /* One for each version that a reader still has. */
    MAX_SET_ASIDE = 32
};

struct open_file {
    HANDLE handle;
};

static int adopt(int failure, HANDLE handle, struct open_file **out)
{
    *out = failure ? NULL : xmalloc(sizeof **out);
    if (*out)
        (*out)->handle = handle;
    return failure;
}

int open_file_open(const char *path, struct open_file **out)
{
    struct handle file;
    int failure =
        handle_open_file((struct handle_place){ .name = path }, LINKS_NOT_FOLLOWED, &file);
    return adopt(failure, file.raw, out);
}

int open_file_create(const char *path, struct open_file **out)
{
    HANDLE file;
    file_remove(path);
    int failure = handle_create((struct handle_place){ .name = path }, PATH_FILE, &file);
    return adopt(failure, file, out);
}

void open_file_close(struct open_file *file)
{
    if (file)
        CloseHandle(file->handle);
    free(file);
}

static int move_at_once(const char *from, const char *to)
{
    return place_name((struct handle_place){ .name = from }, (struct handle_place){ .name = to },
                      NAMING_REPLACES_AT_ONCE);
}

/* A file that is open or mapped cannot always be replaced, but it can be moved out of the way. What
 * is left there goes at a later call, once its readers have. */
int open_file_put_in_place(const char *draft, const char *path)
{
    int failure = move_at_once(draft, path);
    for (int number = 1; number <= MAX_SET_ASIDE; number++) {
        char *aside = xformat("%s.old%d", path, number);
        if (failure == EBUSY && move_at_once(path, aside) == 0 &&
            (failure = move_at_once(draft, path)) != 0)
            move_at_once(aside, path);
        file_remove(aside);
        free(aside);
    }
    return failure;
}

int open_file_append(struct open_file *file, struct text bytes)
{
    return handle_append(file->handle, bytes);
}

int open_file_read(const struct open_file *file, uint64_t offset, size_t length, struct buffer *out)
{
    size_t before = out->length;
    int failure = handle_read(file->handle, offset, length, out);
    return failure ? failure : out->length - before < length ? ENODATA : 0;
}

int open_file_status(const struct open_file *file, struct file_status *out)
{
    return handle_status(file->handle, out);
}

int open_file_map(const struct open_file *file, size_t length, struct text *out)
{
    *out = NO_TEXT;
    if (!length)
        return 0;
    HANDLE section = CreateFileMappingW(file->handle, NULL, PAGE_READONLY, 0, 0, NULL);
    const char *bytes = section ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, length) : NULL;
    int failure = bytes ? 0 : errno_from_windows(GetLastError());
    handle_close(section);
    if (bytes)
        *out = (struct text){ bytes, length };
    return failure;
}

void open_file_unmap(struct text bytes)
{
    if (bytes.data)
        UnmapViewOfFile(bytes.data);
}
