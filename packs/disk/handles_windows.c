/* Only the native calls can start from an open folder. */
#include "packs/disk/handles_windows.h"

#include "packs/disk/files.h"
#include "packs/disk/names.h"
#include "packs/disk/paths_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
#define TICKS_BEFORE_1970 UINT64_C(116444736000000000)
#define DELETE_IS_PENDING ((NTSTATUS)0xC0000056)
#define FILE_IS_A_FOLDER ((NTSTATUS)0xC00000BA)

/* MinGW's headers lack these. */
enum {
    NORMALIZED_NAME_CLASS = 48,
    DISPOSITION_EX_CLASS = 64,
    RENAME_EX_CLASS = 65,
    FLAG_REPLACE_OR_DELETE = 1,
    FLAG_EVEN_IF_OPEN = 2,
};

enum {
    /* An editor holds a file while it saves it, and a virus scanner just afterwards. */
    READ_PATIENCE_MS = 100,
    WRITE_PATIENCE_MS = 1000,
    PAUSE_MS = 5,
    LARGEST_TRANSFER = 1 << 30,
    MAX_WIDE_PATH = 32768,
};

static atomic_size_t busy_count;
static _Atomic uint64_t last_busy_ms;

int errno_from_windows(DWORD code)
{
    static const struct {
        DWORD code;
        int number;
    } rows[] = {
        { ERROR_SUCCESS, 0 },
        { ERROR_FILE_NOT_FOUND, ENOENT },
        { ERROR_PATH_NOT_FOUND, ENOENT },
        { ERROR_INVALID_NAME, ENOENT },
        { ERROR_BAD_PATHNAME, ENOENT },
        { ERROR_INVALID_DRIVE, ENOENT },
        { ERROR_ACCESS_DENIED, EACCES },
        { ERROR_PRIVILEGE_NOT_HELD, EACCES },
        { ERROR_SHARING_VIOLATION, EBUSY },
        { ERROR_LOCK_VIOLATION, EBUSY },
        { ERROR_USER_MAPPED_FILE, EBUSY },
        { ERROR_FILE_EXISTS, EEXIST },
        { ERROR_ALREADY_EXISTS, EEXIST },
        { ERROR_DIRECTORY, ENOTDIR },
        { ERROR_DIR_NOT_EMPTY, ENOTEMPTY },
        { ERROR_DISK_FULL, ENOSPC },
        { ERROR_HANDLE_DISK_FULL, ENOSPC },
        { ERROR_WRITE_PROTECT, EROFS },
        { ERROR_NOT_SAME_DEVICE, EXDEV },
        { ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG },
        { ERROR_CANT_RESOLVE_FILENAME, ELOOP },
        { ERROR_TOO_MANY_OPEN_FILES, EMFILE },
        { ERROR_NOT_ENOUGH_MEMORY, ENOMEM },
        { ERROR_OUTOFMEMORY, ENOMEM },
        { ERROR_COMMITMENT_LIMIT, ENOMEM },
        { ERROR_INVALID_PARAMETER, EINVAL },
        { ERROR_INVALID_FUNCTION, ENOTSUP },
        { ERROR_NOT_SUPPORTED, ENOTSUP },
        { ERROR_BROKEN_PIPE, EPIPE },
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].code == code)
            return rows[i].number;
    return EIO;
}

int errno_from_status(NTSTATUS status)
{
    /* Windows' own translation calls both of these a lack of rights. */
    return NT_SUCCESS(status)            ? 0
           : status == DELETE_IS_PENDING ? ENOENT
           : status == FILE_IS_A_FOLDER  ? EISDIR
                                         : errno_from_windows(RtlNtStatusToDosError(status));
}

size_t busy_files_met(void)
{
    return atomic_load(&busy_count);
}

/* Whether to try again. After one wait in vain, others are not waited for until things have been
 * quiet, so that a thousand held files cost no more than one. */
static bool wait_if_busy(int failure, unsigned *patience_ms)
{
    if (failure != EBUSY)
        return false;
    if (*patience_ms < PAUSE_MS || GetTickCount64() - last_busy_ms < READ_PATIENCE_MS / 2) {
        last_busy_ms = GetTickCount64();
        atomic_fetch_add(&busy_count, 1);
        return false;
    }
    *patience_ms -= PAUSE_MS;
    Sleep(PAUSE_MS);
    return true;
}

enum path_kind kind_from_attributes(DWORD attributes, DWORD reparse_tag)
{
    /* One that does not say what it is could be anything. */
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        (!reparse_tag || IsReparseTagNameSurrogate(reparse_tag)))
        return PATH_LINK;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
}

static int64_t nanoseconds(LARGE_INTEGER ticks)
{
    /* Wraps for absurd dates, which are only ever compared. */
    return (int64_t)(((uint64_t)ticks.QuadPart - TICKS_BEFORE_1970) * 100);
}

static int query(HANDLE handle, FILE_INFORMATION_CLASS class, void *out, ULONG size)
{
    return errno_from_status(
        NtQueryInformationFile(handle, &(IO_STATUS_BLOCK){ 0 }, out, size, class));
}

/* 0 if it is not told. The label does not fit, and is not wanted. */
static uint64_t query_device(HANDLE handle)
{
    FILE_FS_VOLUME_INFORMATION volume = { 0 };
    NtQueryVolumeInformationFile(handle, &(IO_STATUS_BLOCK){ 0 }, &volume, sizeof volume,
                                 FileFsVolumeInformation);
    return volume.VolumeSerialNumber;
}

/* `device` is NULL unless it is known. Under Wine, asking for it costs more than all the rest. */
static int query_status(HANDLE handle, const uint64_t *device, struct file_status *out,
                        bool *is_reparse_point)
{
    FILE_BASIC_INFORMATION basics;
    FILE_STANDARD_INFORMATION sizes;
    FILE_ATTRIBUTE_TAG_INFO tag = { 0 };
    *out = (struct file_status){ .kind = PATH_OTHER };
    if (GetFileType(handle) != FILE_TYPE_DISK)
        return 0;
    out->kind = PATH_MISSING;
    struct file_identity identity = { .device = device ? *device : query_device(handle) };
    int failure = query(handle, FileBasicInformation, &basics, sizeof basics);
    if (!failure)
        failure = query(handle, FileStandardInformation, &sizes, sizeof sizes);
    if (!failure)
        failure = query(handle, FileInternalInformation, &identity.number, sizeof identity.number);
    if (failure)
        return failure;
    *is_reparse_point = basics.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT;
    if (*is_reparse_point)
        GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag);
    *out = (struct file_status){
        .kind = kind_from_attributes(basics.FileAttributes, tag.ReparseTag),
        .identity = identity,
        .size = (uint64_t)sizes.EndOfFile.QuadPart,
        .modified_ns = nanoseconds(basics.LastWriteTime),
        /* FAT has no such time. */
        .changed_ns =
            nanoseconds(basics.ChangeTime.QuadPart ? basics.ChangeTime : basics.LastWriteTime),
    };
    return 0;
}

int handle_status(HANDLE handle, struct file_status *out)
{
    return query_status(handle, NULL, out, &(bool){ false });
}

void handle_close(HANDLE handle)
{
    if (handle)
        CloseHandle(handle);
}

/* As the native calls take it, for the caller to free. */
static int widen_place(struct handle_place place, wchar_t **out)
{
    *out = NULL;
    if (!place.folder) {
        int failure = path_widen(place.name, out);
        if (*out)
            (*out)[1] = '?';
        return failure;
    }
    /* These would lead elsewhere: a colon to a hidden stream of another file. */
    if (strpbrk(place.name, "/\\:") || strcmp(place.name, "..") == 0)
        return ENOENT;
    *out = text_widen(strcmp(place.name, ".") == 0 ? TEXT("") : text_of(place.name));
    return *out ? 0 : EILSEQ;
}

struct native_request {
    HANDLE folder;
    const uint64_t *device; /* NULL unless it is sure to be the folder's. */
    const wchar_t *name;
    ACCESS_MASK access;
    ULONG disposition;
    ULONG options;
};

static int open_natively(struct native_request request, HANDLE *out)
{
    *out = NULL;
    if (wcslen(request.name) >= MAX_WIDE_PATH - 1)
        return ENAMETOOLONG;
    UNICODE_STRING name;
    OBJECT_ATTRIBUTES object;
    RtlInitUnicodeString(&name, request.name);
    InitializeObjectAttributes(&object, &name, OBJ_CASE_INSENSITIVE, request.folder, NULL);
    unsigned patience_ms = request.access & DELETE ? WRITE_PATIENCE_MS : READ_PATIENCE_MS;
    int failure;
    do
        failure = errno_from_status(NtCreateFile(
            out, request.access | FILE_READ_ATTRIBUTES | SYNCHRONIZE, &object,
            &(IO_STATUS_BLOCK){ 0 }, NULL, FILE_ATTRIBUTE_NORMAL, SHARE_ALL, request.disposition,
            request.options | FILE_SYNCHRONOUS_IO_NONALERT, NULL, 0));
    while (wait_if_busy(failure, &patience_ms));
    if (failure)
        *out = NULL;
    return failure;
}

/* Whether the disk spells its name so. One that does not tell is taken to. */
static bool is_named(HANDLE handle, const wchar_t *name)
{
    const ULONG size = MAX_WIDE_PATH * sizeof(wchar_t);
    FILE_NAME_INFO *info = xmalloc(size);
    IO_STATUS_BLOCK result;
    bool is_told =
        NT_SUCCESS(NtQueryInformationFile(handle, &result, info, size,
                                          (FILE_INFORMATION_CLASS)NORMALIZED_NAME_CLASS)) ||
        NT_SUCCESS(NtQueryInformationFile(handle, &result, info, size, FileNameInformation));
    size_t length = is_told ? info->FileNameLength / sizeof(wchar_t) : 0;
    size_t wanted = wcslen(name);
    const wchar_t *path = info->FileName;
    bool is_same = !is_told || (length > wanted && path[length - wanted - 1] == '\\' &&
                                wmemcmp(path + length - wanted, name, wanted) == 0);
    free(info);
    return is_same;
}

/* The content of a reparse point that is no link comes from its driver, which must not be passed
 * over. It may have been swapped for a link since it was looked at. */
static int open_through_driver(struct native_request request, struct handle *file)
{
    struct handle seen = *file;
    request.options = 0;
    int failure = open_natively(request, &file->raw);
    if (!failure)
        failure = handle_status(file->raw, &file->status);
    CloseHandle(seen.raw);
    return failure || file_identities_equal(seen.status.identity, file->status.identity) ? failure
                                                                                         : ELOOP;
}

static int open_and_judge(struct native_request request, bool minds_case, struct handle *out)
{
    bool is_reparse_point = false;
    int failure = open_natively(request, &out->raw);
    if (!failure)
        failure = query_status(out->raw, request.device, &out->status, &is_reparse_point);
    if (failure)
        return failure;
    /* Through a link, the name is that of its target. */
    if (minds_case && request.options && !is_named(out->raw, request.name))
        return ENOENT;
    if (!request.options || !(request.access & ~(ACCESS_MASK)DELETE))
        return 0;
    return out->status.kind == PATH_LINK ? ELOOP
           : is_reparse_point            ? open_through_driver(request, out)
                                         : 0;
}

static int open_in_case(struct handle_place place, ACCESS_MASK access, enum links links,
                        bool minds_case, struct handle *out)
{
    wchar_t *name;
    *out = (struct handle){ 0 };
    int failure = widen_place(place, &name);
    struct native_request request = {
        .folder = place.folder,
        /* Only a link leads to another. */
        .device = place.folder && links == LINKS_NOT_FOLLOWED ? &place.device : NULL,
        .name = name,
        .access = access,
        .disposition = FILE_OPEN,
        .options = links == LINKS_FOLLOWED ? 0 : FILE_OPEN_REPARSE_POINT,
    };
    if (name)
        failure = open_and_judge(request, minds_case && *name, out);
    if (failure) {
        handle_close(out->raw);
        *out = (struct handle){ 0 };
    }
    free(name);
    return failure;
}

int handle_open(struct handle_place place, ACCESS_MASK access, enum links links, struct handle *out)
{
    return open_in_case(place, access, links, place.folder != NULL, out);
}

int handle_open_file(struct handle_place place, enum links links, struct handle *out)
{
    int failure = handle_open(place, FILE_READ_DATA, links, out);
    if (failure || out->status.kind == PATH_FILE)
        return failure;
    CloseHandle(out->raw);
    out->raw = NULL;
    return EINVAL;
}

static bool may_be_made(struct handle_place place)
{
    return name_suits_windows(place.folder ? text_of(place.name)
                                           : text_last_step(text_of(place.name)));
}

int handle_create(struct handle_place place, enum path_kind kind, HANDLE *out)
{
    wchar_t *name = NULL;
    *out = NULL;
    int failure = may_be_made(place) ? widen_place(place, &name) : EILSEQ;
    bool is_folder = kind == PATH_FOLDER;
    struct native_request request = {
        .folder = place.folder,
        .name = name,
        .access = is_folder ? FILE_LIST_DIRECTORY : GENERIC_READ | GENERIC_WRITE | DELETE,
        .disposition = FILE_CREATE,
        .options = is_folder ? FILE_DIRECTORY_FILE : FILE_NON_DIRECTORY_FILE,
    };
    if (name)
        failure = open_natively(request, out);
    free(name);
    return failure;
}

static DWORD transfer_size(size_t length)
{
    return length < LARGEST_TRANSFER ? (DWORD)length : LARGEST_TRANSFER;
}

int handle_read(HANDLE handle, uint64_t offset, size_t length, struct buffer *out)
{
    unsigned patience_ms = READ_PATIENCE_MS;
    while (length) {
        OVERLAPPED at = { .Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32) };
        DWORD wanted = transfer_size(length);
        DWORD count = 0;
        if (!ReadFile(handle, buffer_reserve(out, wanted), wanted, &count, &at)) {
            DWORD code = GetLastError();
            int failure = errno_from_windows(code);
            if (wait_if_busy(failure, &patience_ms))
                continue;
            return code == ERROR_HANDLE_EOF || code == ERROR_BROKEN_PIPE ? 0 : failure;
        }
        if (!count)
            break;
        out->length += count;
        offset += count;
        length -= count;
    }
    return 0;
}

int handle_append(HANDLE handle, struct text bytes)
{
    while (bytes.length) {
        OVERLAPPED end = { .Offset = MAXDWORD, .OffsetHigh = MAXDWORD };
        DWORD count;
        if (!WriteFile(handle, bytes.data, transfer_size(bytes.length), &count, &end))
            return errno_from_windows(GetLastError());
        bytes = text_from(bytes, count);
    }
    return 0;
}

int handle_to_stream(HANDLE handle, FILE **out)
{
    int descriptor = _open_osfhandle((intptr_t)handle, _O_RDONLY | _O_NOINHERIT);
    *out = descriptor < 0 ? NULL : _fdopen(descriptor, "rb");
    if (descriptor < 0)
        CloseHandle(handle);
    else if (!*out)
        _close(descriptor);
    return *out ? 0 : EMFILE;
}

static int set_information(HANDLE handle, int class, void *information, size_t size)
{
    return errno_from_status(NtSetInformationFile(handle, &(IO_STATUS_BLOCK){ 0 }, information,
                                                  (ULONG)size, (FILE_INFORMATION_CLASS) class));
}

static int try_name(HANDLE handle, HANDLE folder, const wchar_t *name, enum naming naming)
{
    size_t name_bytes = wcslen(name) * sizeof *name;
    size_t size = sizeof(FILE_RENAME_INFO) + name_bytes;
    FILE_RENAME_INFO *info = xcalloc(1, size);
    info->RootDirectory = folder;
    info->FileNameLength = (DWORD)name_bytes;
    memcpy((char *)info + offsetof(FILE_RENAME_INFO, FileName), name, name_bytes);
    int failure;
    if (naming == NAMING_LINKS) {
        failure = set_information(handle, FileLinkInformation, info, size);
    } else {
        /* Only NTFS has the newer form, whose flags lie where the older has its one. */
        info->ReplaceIfExists = FLAG_REPLACE_OR_DELETE | FLAG_EVEN_IF_OPEN;
        failure = set_information(handle, RENAME_EX_CLASS, info, size);
        info->ReplaceIfExists = TRUE;
        if (failure)
            failure = set_information(handle, FileRenameInformation, info, size);
    }
    free(info);
    return failure;
}

/* Returns why the file that has the name must stay, or 0. */
static int judge_occupant(HANDLE handle, struct handle_place place, const wchar_t *name,
                          bool *is_occupied)
{
    struct handle occupant;
    struct file_status own;
    FILE_BASIC_INFO basics = { 0 };
    *is_occupied = open_in_case(place, 0, LINKS_NOT_FOLLOWED, false, &occupant) == 0;
    if (!*is_occupied)
        return 0;
    GetFileInformationByHandleEx(occupant.raw, FileBasicInfo, &basics, sizeof basics);
    bool is_own = handle_status(handle, &own) == 0 &&
                  file_identities_equal(own.identity, occupant.status.identity);
    int refusal = is_own                                            ? 0
                  : place.folder && !is_named(occupant.raw, name)   ? EEXIST
                  : occupant.status.kind == PATH_FOLDER             ? EISDIR
                  : basics.FileAttributes & FILE_ATTRIBUTE_READONLY ? EACCES
                                                                    : 0;
    CloseHandle(occupant.raw);
    return refusal;
}

int handle_name(HANDLE handle, struct handle_place place, enum naming naming)
{
    wchar_t *name = NULL;
    bool is_occupied = false;
    int failure = may_be_made(place) ? widen_place(place, &name) : EILSEQ;
    if (name)
        failure = judge_occupant(handle, place, name, &is_occupied);
    unsigned patience_ms = WRITE_PATIENCE_MS;
    for (bool must_try = name && !failure; must_try;) {
        failure = try_name(handle, place.folder, name, naming);
        /* That is how Windows says that the old file is open. */
        if (failure == EACCES && is_occupied)
            failure = EBUSY;
        must_try = naming == NAMING_REPLACES && wait_if_busy(failure, &patience_ms);
    }
    free(name);
    return failure;
}

int place_name(struct handle_place from, struct handle_place to, enum naming naming)
{
    struct handle file;
    int failure = handle_open(from, naming == NAMING_LINKS ? 0 : DELETE, LINKS_NOT_FOLLOWED, &file);
    if (!failure)
        failure = handle_name(file.raw, to, naming);
    handle_close(file.raw);
    return failure;
}

int place_remove(struct handle_place place, enum path_kind kind)
{
    struct handle file;
    int failure = handle_open(place, DELETE, LINKS_NOT_FOLLOWED, &file);
    if (failure)
        return failure;
    ULONG flags = FLAG_REPLACE_OR_DELETE | FLAG_EVEN_IF_OPEN;
    if ((file.status.kind == PATH_FOLDER) != (kind == PATH_FOLDER))
        failure = kind == PATH_FOLDER ? ENOTDIR : EISDIR;
    else if (set_information(file.raw, DISPOSITION_EX_CLASS, &flags, sizeof flags))
        failure = set_information(file.raw, FileDispositionInformation, &(BOOLEAN){ TRUE }, 1);
    CloseHandle(file.raw);
    return failure;
}
