/* The temporary folder is the user's own on Windows. */
#include "server/os/scratch.h"

#include "packs/disk/files.h"
#include "packs/disk/handles_windows.h"
#include "packs/disk/paths_windows.h"
#include "server/os/program_windows.h"

#include <inttypes.h>

static char *scratch_path(const char *prefix, uint64_t number)
{
    char outer[MAX_PATH_BYTES] = ".";
    uv_os_tmpdir(outer, &(size_t){ sizeof outer });
    path_allow_share(text_of(outer));
    char *path = xformat("%s/%s%" PRIx64, outer, prefix, number);
    string_replace(&path, path_absolute(path));
    return path;
}

char *scratch_of_process(DWORD id)
{
    return scratch_path("assetd-importer-", id);
}

char *scratch_new(const char *prefix)
{
    uint32_t number = 0;
    uv_random(NULL, NULL, &number, sizeof number, 0, NULL);
    char *folder = scratch_path(prefix, number);
    if (folder_make(folder) != 0)
        string_replace(&folder, NULL);
    return folder;
}

static void set_attributes(const char *path, DWORD attributes)
{
    wchar_t *wide;
    if (path_widen(path, &wide) == 0)
        SetFileAttributesW(wide, attributes);
    free(wide);
}

bool scratch_write(const char *path, struct text content)
{
    struct error error = { 0 };
    set_attributes(path, FILE_ATTRIBUTE_NORMAL);
    bool ok = file_write(path, content, &error);
    if (ok)
        set_attributes(path, FILE_ATTRIBUTE_READONLY);
    error_clear(&error);
    return ok;
}

static void remove_inside(const char *folder)
{
    uv_fs_t request;
    uv_dirent_t entry;
    wchar_t *wide;
    if (path_widen(folder, &wide) != 0)
        return;
    char *whole = text_narrow(wide, wcslen(wide));
    if (uv_fs_scandir(NULL, &request, whole, 0, NULL) >= 0) {
        while (uv_fs_scandir_next(&request, &entry) == 0) {
            char *path = xformat("%s/%s", folder, entry.name);
            scratch_remove(path);
            free(path);
        }
    }
    uv_fs_req_cleanup(&request);
    free(whole);
    free(wide);
}

void scratch_remove(const char *folder)
{
    enum path_kind kind = path_kind(folder, LINKS_NOT_FOLLOWED);
    if (kind == PATH_FOLDER)
        remove_inside(folder);
    if (kind == PATH_FILE)
        set_attributes(folder, FILE_ATTRIBUTE_NORMAL);
    place_remove((struct handle_place){ .name = folder }, kind);
}
