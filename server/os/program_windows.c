#include "server/os/program_windows.h"

#include "packs/disk/paths_windows.h"
#include "server/os/program.h"

#include <sddl.h>

enum {
    MAX_WIDE_PATH = 32768
};

wchar_t *program_wide_path(void)
{
    wchar_t *path = xcalloc(MAX_WIDE_PATH, sizeof *path);
    GetModuleFileNameW(NULL, path, MAX_WIDE_PATH);
    return path;
}

/* The libraries are inside it. */
void program_list_files(string_list *out)
{
    wchar_t *wide = program_wide_path();
    char *path = text_narrow(wide, wcslen(wide));
    path_allow_share(text_of(path));
    list_add(out, path);
    free(wide);
}

void *program_token_fact(TOKEN_INFORMATION_CLASS kind)
{
    HANDLE token;
    DWORD size = 0;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    GetTokenInformation(token, kind, NULL, 0, &size);
    void *fact = xmalloc(size);
    if (!GetTokenInformation(token, kind, fact, size, &size)) {
        free(fact);
        fact = NULL;
    }
    CloseHandle(token);
    return fact;
}

static void describe(struct buffer *out, const SID_AND_ATTRIBUTES *account)
{
    char *text;
    /* That one is new at each logon. */
    if ((account->Attributes & SE_GROUP_LOGON_ID) == SE_GROUP_LOGON_ID ||
        !ConvertSidToStringSidA(account->Sid, &text))
        return;
    buffer_format(out, "%s:%lx,", text, account->Attributes);
    LocalFree(text);
}

void program_describe_rights(struct buffer *out)
{
    TOKEN_USER *user = program_token_fact(TokenUser);
    TOKEN_GROUPS *groups = program_token_fact(TokenGroups);
    if (user)
        describe(out, &user->User);
    for (DWORD i = 0; groups && i < groups->GroupCount; i++)
        describe(out, (const SID_AND_ATTRIBUTES *)groups->Groups + i);
    free(groups);
    free(user);
}
