#include "packs/disk/paths_windows.h"

#include "codecs/base/fold.h"
#include "codecs/base/list.h"

#include <errno.h>

#define NESTED_SHARE "UNC"

static struct {
    SRWLOCK lock;
    string_list roots; /* Folded. */
} shares = { .lock = SRWLOCK_INIT };

static bool has_drive(struct text path)
{
    return path.length >= 2 && ascii_is_letter(path.data[0]) && path.data[1] == ':' &&
           (path.length == 2 || path.data[2] == '/');
}

bool path_is_on_network(struct text path)
{
    return text_starts_with(path, TEXT("//"));
}

size_t path_root_length(struct text path)
{
    if (has_drive(path))
        return path.length == 2 ? 2 : 3;
    if (!path_is_on_network(path))
        return text_starts_with(path, TEXT("/"));
    struct text rest = text_from(path, 2);
    for (int steps = 0; steps < 2 && rest.data; steps++)
        text_cut(&rest, '/');
    return path.length - rest.length;
}

static void drop_start(char *path, size_t count)
{
    memmove(path, path + count, strlen(path + count) + 1);
}

void path_respell(char *path)
{
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    /* PowerShell completes a folder as '.\My Mod\', and passes that on with a quote at its end. */
    if (text_ends_with(text_of(path), TEXT("\"")))
        path[strlen(path) - 1] = '\0';
    if (text_starts_with(text_of(path), TEXT("//?/UNC/")))
        drop_start(path + 2, strlen("?/UNC/"));
    else if (text_starts_with(text_of(path), TEXT("//?/")) && has_drive(text_of(path + 4)))
        drop_start(path, 4);
    if (has_drive(text_of(path)) && path[0] >= 'a')
        path[0] = (char)(path[0] - 'a' + 'A');
}

/* For the caller to free. NULL for a path that is on none. */
static char *share_of(struct text typed)
{
    char *path = text_copy(typed);
    path_respell(path);
    struct text root = { path, path_root_length(text_of(path)) };
    root.length -= text_ends_with(root, TEXT("/"));
    char *share = path_is_on_network(root) ? fold_copy(root) : NULL;
    free(path);
    return share;
}

void path_allow_share(struct text path)
{
    char *share = share_of(path);
    if (!share)
        return;
    AcquireSRWLockExclusive(&shares.lock);
    if (string_list_has(&shares.roots, share))
        free(share);
    else
        list_add(&shares.roots, share);
    ReleaseSRWLockExclusive(&shares.lock);
}

static bool is_within_reach(const char *path)
{
    char *share = share_of(text_of(path));
    AcquireSRWLockShared(&shares.lock);
    bool is_allowed = !share || string_list_has(&shares.roots, share);
    ReleaseSRWLockShared(&shares.lock);
    free(share);
    return is_allowed;
}

char *path_to_uri_form(const char *path)
{
    return xformat("%s%s", has_drive(text_of(path)) ? "/" : "", path);
}

char *path_from_uri_form(struct text host, const char *form)
{
    char *path = host.length ? xformat("//%.*s%s", (int)host.length, host.data, form)
                             : xstrdup(form + (*form == '/' && has_drive(text_of(form + 1))));
    path_respell(path);
    return path;
}

char *path_nest(const char *path)
{
    return has_drive(text_of(path)) ? xformat("%c%s", path[0], path + 2)
                                    : xformat(NESTED_SHARE "%s", path + 1);
}

char *path_unnest(const char *nested)
{
    return text_starts_with(text_of(nested), TEXT(NESTED_SHARE "/"))
               ? xformat("/%s", nested + strlen(NESTED_SHARE))
               : xformat("%.1s:%s", nested, nested + (*nested != '\0'));
}

wchar_t *text_widen(struct text text)
{
    if (text.length > INT_MAX)
        return NULL;
    int length = (int)text.length;
    wchar_t *wide = xcalloc(text.length + 1, sizeof *wide);
    if (!length ||
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data, length, wide, length))
        return wide;
    free(wide);
    return NULL;
}

char *text_narrow(const wchar_t *wide, size_t length)
{
    int room = 3 * (int)length;
    char *text = xcalloc((size_t)room + 2, 1);
    if (length && !WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, (int)length, text, room,
                                       NULL, NULL)) {
        text[0] = '\xff';
        WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, text + 1, room, NULL, NULL);
    }
    return text;
}

static wchar_t *add_prefix(const wchar_t *full)
{
    bool is_doubled = full[0] == '\\' && full[1] == '\\';
    bool is_device = is_doubled && (full[2] == '.' || full[2] == '?') && full[3] == '\\';
    const wchar_t *prefix = is_doubled && !is_device ? L"\\\\?\\UNC\\" : L"\\\\?\\";
    const wchar_t *rest = full + (is_device ? 4 : is_doubled ? 2 : 0);
    wchar_t *path = xcalloc(wcslen(prefix) + wcslen(rest) + 1, sizeof *path);
    wmemcpy(path, prefix, wcslen(prefix));
    wmemcpy(path + wcslen(prefix), rest, wcslen(rest));
    return path;
}

int path_widen(const char *path, wchar_t **out)
{
    *out = NULL;
    if (!is_within_reach(path))
        return ENOLINK;
    /* Windows would take a bare "C:" for the working folder on that drive. */
    char *whole = xformat("%s%s", path, strlen(path) == 2 && has_drive(text_of(path)) ? "/" : "");
    wchar_t *given = text_widen(text_of(whole));
    DWORD room = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    wchar_t *full = xcalloc(room + 1, sizeof *full);
    if (room && GetFullPathNameW(given, room + 1, full, NULL))
        *out = add_prefix(full);
    int failure = *out ? 0 : given ? ENOENT : EILSEQ;
    free(full);
    free(given);
    free(whole);
    return failure;
}
