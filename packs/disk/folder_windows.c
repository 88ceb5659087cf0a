#include "packs/disk/folder.h"

#include "codecs/base/fold.h"
#include "packs/disk/handles_windows.h"
#include "packs/disk/names.h"
#include "packs/disk/paths_windows.h"

#include <errno.h>

#define NO_MORE_FILES ((NTSTATUS)0x80000006)
#define NO_FILES_AT_ALL ((NTSTATUS)0xC000000F)

enum {
    LISTING_BYTES = 64 << 10,
    READ_BYTES = 64 << 10,
};

/* MinGW's headers lack it. */
NTSTATUS NTAPI NtQueryDirectoryFile(HANDLE folder, HANDLE event, PIO_APC_ROUTINE on_done,
                                    void *context, IO_STATUS_BLOCK *result, void *entries,
                                    ULONG size, FILE_INFORMATION_CLASS kind, BOOLEAN only_one,
                                    UNICODE_STRING *pattern, BOOLEAN restarts);

struct folder {
    HANDLE handle;
    uint64_t device;
};

static struct handle_place inside(const struct folder *folder, const char *name)
{
    return (
        struct handle_place){ .folder = folder->handle, .device = folder->device, .name = name };
}

static struct folder *adopt(const struct handle *opened)
{
    struct folder *folder = xmalloc(sizeof *folder);
    *folder = (struct folder){ .handle = opened->raw, .device = opened->status.identity.device };
    return folder;
}

static int open_folder(struct handle_place place, enum links links, struct folder **out)
{
    struct handle opened;
    int failure = handle_open(place, FILE_LIST_DIRECTORY, links, &opened);
    *out = opened.status.kind == PATH_FOLDER ? adopt(&opened) : NULL;
    if (*out)
        return 0;
    handle_close(opened.raw);
    return failure ? failure : ENOTDIR;
}

int folder_open(const char *path, struct folder **out)
{
    return open_folder(inside(folder_current(), path), LINKS_FOLLOWED, out);
}

int folder_open_child(const struct folder *folder, const char *name, struct folder **out)
{
    return open_folder(inside(folder, name), LINKS_NOT_FOLLOWED, out);
}

static int create_child(const struct folder *folder, const char *name, struct folder **out)
{
    int failure = folder_open_child(folder, name, out);
    if (failure != ENOENT)
        return failure;
    HANDLE made;
    int refusal = handle_create(inside(folder, name), PATH_FOLDER, &made);
    handle_close(made);
    if (!refusal)
        folder_sync(folder);
    failure = folder_open_child(folder, name, out);
    return failure == ENOENT && refusal ? refusal : failure;
}

int folder_open_below(const struct folder *root, struct text path, bool creates,
                      struct folder **out)
{
    if (!path.length)
        return open_folder(inside(root, "."), LINKS_FOLLOWED, out);
    int failure = 0;
    *out = NULL;
    while (!failure && path.length) {
        struct folder *opened = *out;
        const struct folder *outer = opened ? opened : root;
        char *name = text_copy(text_cut(&path, '/'));
        failure = creates ? create_child(outer, name, out) : folder_open_child(outer, name, out);
        free(name);
        folder_close(opened);
    }
    return failure;
}

void folder_close(struct folder *folder)
{
    if (folder)
        CloseHandle(folder->handle);
    free(folder);
}

const struct folder *folder_current(void)
{
    static const struct folder current = { .handle = NULL };
    return &current;
}

int folder_status(const struct folder *folder, struct file_status *out)
{
    return handle_status(folder->handle, out);
}

int folder_child_status(const struct folder *folder, const char *name, enum links links,
                        struct file_status *out)
{
    struct handle opened;
    int failure = handle_open(inside(folder, name), 0, links, &opened);
    handle_close(opened.raw);
    *out = opened.status;
    return failure;
}

int path_open(const char *path, struct opened_path *out)
{
    struct handle opened;
    int failure =
        handle_open(inside(folder_current(), path), FILE_READ_DATA, LINKS_FOLLOWED, &opened);
    *out = (struct opened_path){ .status = opened.status };
    if (opened.status.kind == PATH_FILE)
        return handle_to_stream(opened.raw, &out->file);
    if (opened.status.kind == PATH_FOLDER)
        out->folder = adopt(&opened);
    else
        handle_close(opened.raw);
    return failure;
}

static void add_entries(const char *bytes, folder_listing *listing)
{
    for (ULONG step = 1; step; bytes += step) {
        const FILE_FULL_DIR_INFO *entry = (const void *)bytes;
        char *name = text_narrow(entry->FileName, entry->FileNameLength / sizeof(wchar_t));
        /* A reparse point has its tag in place of that size. */
        enum path_kind kind = kind_from_attributes(entry->FileAttributes, entry->EaSize);
        if (name_is_litter(text_of(name)))
            free(name);
        else
            list_add(listing, (struct folder_entry){ .name = name, .kind = kind });
        step = entry->NextEntryOffset;
    }
}

int folder_list_unsorted(const struct folder *folder, folder_listing *listing)
{
    /* A handle has one position in the listing, and other threads may use this folder. */
    struct folder *own;
    int failure = open_folder(inside(folder, "."), LINKS_FOLLOWED, &own);
    if (!own)
        return failure;
    char *bytes = xmalloc(LISTING_BYTES);
    NTSTATUS status;
    while (NT_SUCCESS(status = NtQueryDirectoryFile(
                          own->handle, NULL, NULL, NULL, &(IO_STATUS_BLOCK){ 0 }, bytes,
                          LISTING_BYTES, FileFullDirectoryInformation, FALSE, NULL, FALSE)))
        add_entries(bytes, listing);
    free(bytes);
    folder_close(own);
    return status == NO_MORE_FILES || status == NO_FILES_AT_ALL ? 0 : errno_from_status(status);
}

static int read_whole(HANDLE file, size_t expected, size_t max_bytes, struct buffer *out)
{
    out->length = 0;
    for (size_t room = expected + 1; out->length <= max_bytes; room = READ_BYTES) {
        size_t before = out->length;
        int failure = handle_read(file, before, room, out);
        if (failure || out->length < before + room)
            return failure ? failure : out->length > max_bytes ? EFBIG : 0;
    }
    return EFBIG;
}

int folder_read_file(const struct folder *folder, const char *name, size_t max_bytes,
                     struct buffer *out, struct stamp *stamp)
{
    struct handle file;
    int failure = handle_open_file(inside(folder, name), LINKS_NOT_FOLLOWED, &file);
    if (failure)
        return failure;
    struct stamp taken = stamp_of(&file.status);
    failure = file.status.size > max_bytes ? EFBIG
                                           : read_whole(file.raw, file.status.size, max_bytes, out);
    if (!failure || failure == EFBIG)
        *stamp = taken;
    CloseHandle(file.raw);
    return failure;
}

int folder_open_file(const struct folder *folder, const char *name, FILE **out)
{
    struct handle file;
    int failure = handle_open_file(inside(folder, name), LINKS_NOT_FOLLOWED, &file);
    *out = NULL;
    return failure ? failure : handle_to_stream(file.raw, out);
}

int folder_read_start(const struct folder *folder, const char *name, size_t length,
                      struct buffer *out)
{
    struct handle file;
    int failure = handle_open_file(inside(folder, name), LINKS_NOT_FOLLOWED, &file);
    out->length = 0;
    if (!failure)
        failure = handle_read(file.raw, 0, length, out);
    handle_close(file.raw);
    return failure;
}

/* The new file has the permissions that its folder gives. */
int folder_replace_file(const struct folder *folder, const char *name, struct text content)
{
    /* Hidden, so that no scan takes it for content. Two threads may write in one folder. */
    char draft[64];
    snprintf(draft, sizeof draft, ".assetd-%lu.tmp", GetCurrentThreadId());
    folder_remove_file(folder, draft);
    HANDLE file;
    int failure = handle_create(inside(folder, draft), PATH_FILE, &file);
    if (failure)
        return failure;
    failure = handle_append(file, content);
    if (!failure && !FlushFileBuffers(file))
        failure = errno_from_windows(GetLastError());
    /* Closed first, or its times could change once more after it has its name. */
    CloseHandle(file);
    if (!failure)
        failure = folder_rename_file(folder, draft, name);
    if (failure)
        folder_remove_file(folder, draft);
    return failure;
}

int folder_remove_file(const struct folder *folder, const char *name)
{
    return place_remove(inside(folder, name), PATH_FILE);
}

int folder_remove_child(const struct folder *folder, const char *name)
{
    return place_remove(inside(folder, name), PATH_FOLDER);
}

int folder_rename_file(const struct folder *folder, const char *from, const char *to)
{
    struct file_status status;
    int failure = place_name(inside(folder, from), inside(folder, to), NAMING_REPLACES);
    if (failure || !fold_equal(text_of(from), text_of(to)) ||
        folder_child_status(folder, to, LINKS_NOT_FOLLOWED, &status) == 0)
        return failure;
    /* Some file systems see nothing to do where only the case changes. */
    char *between = xformat("%s.renaming", to);
    failure = place_name(inside(folder, from), inside(folder, between), NAMING_REPLACES);
    if (!failure)
        failure = place_name(inside(folder, between), inside(folder, to), NAMING_REPLACES);
    free(between);
    return failure;
}

int folder_link_file(const struct folder *folder, const char *name, const char *other_name)
{
    return place_name(inside(folder, name), inside(folder, other_name), NAMING_LINKS);
}

int folder_sync(const struct folder *folder)
{
    struct handle writable;
    if (handle_open(inside(folder, "."), FILE_ADD_FILE, LINKS_FOLLOWED, &writable) != 0)
        return 0;
    DWORD code = FlushFileBuffers(writable.raw) ? ERROR_SUCCESS : GetLastError();
    CloseHandle(writable.raw);
    return code == ERROR_DISK_FULL || code == ERROR_IO_DEVICE || code == ERROR_CRC
               ? errno_from_windows(code)
               : 0;
}
