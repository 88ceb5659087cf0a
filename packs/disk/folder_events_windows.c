#include "packs/disk/folder_events.h"

#include "codecs/base/fold.h"
#include "packs/disk/files.h"
#include "packs/disk/paths_windows.h"

const struct event_source *folder_events_best_source(void)
{
    return &libuv_events;
}

/* That covers a drive letter that stands for a share, and the files of WSL. */
char *folder_events_weakness(const char *path)
{
    char *real = path_real(path);
    bool is_remote = path_is_on_network(text_of(real));
    free(real);
    return is_remote ? xformat("%s is on a network share, where file events miss changes", path)
                     : NULL;
}

char *folder_events_refusal(const char *path, int status)
{
    bool is_folders_fault = status == UV_ENOENT || status == UV_EPERM || status == UV_EACCES;
    return is_folders_fault ? NULL : xformat("cannot watch %s: %s", path, uv_strerror(status));
}

void folder_events_await_file(const char *path)
{
    (void)path;
}

/* Windows lets nobody rename a folder while one inside it is watched. Wine does, but its watch of a
 * tree misses the folders that are already there. */
bool folder_events_watch_trees(void)
{
    return !GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
}

char *folder_events_libuv_path(const char *path)
{
    wchar_t *wide;
    char *tidy = path_resolve(NULL, text_of(path));
    char *whole = path_widen(tidy, &wide) == 0 ? text_narrow(wide, wcslen(wide)) : xstrdup("");
    free(wide);
    free(tidy);
    return whole;
}

/* Here it reports an overflow. */
size_t folder_events_libuv_burst(void)
{
    return SIZE_MAX;
}

/* An event may have the name in the case in which its writer has opened the file. */
char *folder_events_respell(const char *folder, const char *name)
{
    char *path = xformat("%s/%s", folder, name);
    char *real = path_real(path);
    size_t length = strlen(name);
    const char *tail = real && strlen(real) > length ? real + strlen(real) - length : name;
    char *spelled =
        strcmp(tail, name) != 0 && fold_equal(text_of(tail), text_of(name)) ? xstrdup(tail) : NULL;
    free(real);
    free(path);
    return spelled;
}
