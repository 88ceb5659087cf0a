/* unix:C:/game/assetd.sock is the pipe \\.\pipe\C:\game\assetd.sock, so one configuration serves on
 * both systems. unix:\\.\pipe\NAME is that pipe itself. */
#include "server/os/sockets.h"

#include "packs/disk/files.h"
#include "packs/disk/handles_windows.h"
#include "packs/disk/paths_windows.h"
#include "server/os/program_windows.h"

#include <aclapi.h>
#include <errno.h>
#include <io.h>

#define PIPES "//./pipe/"

enum {
    MAX_PIPE_NAME = 256,
    BUSY_PIPE_MS = 5000,
};

static char *pipe_name(const char *path)
{
    bool is_pipe = text_is((struct text){ path, strnlen(path, strlen(PIPES)) }, PIPES);
    char *name = is_pipe ? xstrdup(path) : path_absolute(path);
    if (!is_pipe)
        string_replace(&name, xformat(PIPES "%s", name + strspn(name, "/")));
    for (char *at = name; (at = strchr(at, '/'));)
        *at = '\\';
    return name;
}

/* NULL for a name that is not UTF-8. */
static wchar_t *wide_pipe_name(const char *path)
{
    char *name = pipe_name(path);
    wchar_t *wide = text_widen(text_of(name));
    free(name);
    return wide;
}

size_t socket_path_limit(void)
{
    return MAX_PIPE_NAME - strlen(PIPES);
}

bool socket_address_fits(const struct endpoint *endpoint)
{
    if (endpoint->kind != ENDPOINT_UNIX)
        return true;
    wchar_t *name = wide_pipe_name(endpoint->place);
    bool fits = name && wcslen(name) <= MAX_PIPE_NAME;
    free(name);
    return fits;
}

/* A pipe goes with its process, so nothing is ever left behind. */
bool socket_clear_way(const struct endpoint *endpoint, struct error *error)
{
    wchar_t *name = wide_pipe_name(endpoint->place);
    bool is_taken = WaitNamedPipeW(name, 1) || GetLastError() == ERROR_SEM_TIMEOUT;
    free(name);
    return !is_taken ||
           error_set(error, "cannot listen on %s: the address is already in use", endpoint->place);
}

/* Windows lets only our own account, administrators and the system write to the pipe. */
int socket_bind_path(uv_pipe_t *pipe, const char *path, unsigned mode)
{
    (void)mode;
    char *name = pipe_name(path);
    int status = uv_pipe_bind(pipe, name);
    free(name);
    return status;
}

bool socket_peer_has_gone(const union stream *socket)
{
    uv_os_fd_t handle;
    if (uv_fileno(&socket->handle, &handle) != 0)
        return false;
    if (socket->handle.type != UV_TCP)
        return !PeekNamedPipe(handle, NULL, 0, NULL, NULL, NULL);
    /* POLLHUP is also set for a peer that has only finished sending. */
    WSAPOLLFD watched = { .fd = (SOCKET)handle };
    return WSAPoll(&watched, 1, 0) > 0 && watched.revents & POLLERR;
}

/* Anyone may take a pipe's name while the daemon is down, and would be sent the token. */
static bool has_trusted_owner(HANDLE pipe)
{
    PSID owner;
    PSECURITY_DESCRIPTOR whole;
    if (GetSecurityInfo(pipe, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL, NULL,
                        NULL, &whole) != ERROR_SUCCESS)
        return false;
    TOKEN_USER *user = program_token_fact(TokenUser);
    TOKEN_OWNER *maker = program_token_fact(TokenOwner);
    /* Windows gives every pipe an owner. Wine, which has one account, gives none. */
    bool is_trusted = !owner || (user && EqualSid(owner, user->User.Sid)) ||
                      (maker && EqualSid(owner, maker->Owner)) ||
                      IsWellKnownSid(owner, WinBuiltinAdministratorsSid) ||
                      IsWellKnownSid(owner, WinLocalSystemSid);
    free(maker);
    free(user);
    LocalFree(whole);
    return is_trusted;
}

static int connect_to_pipe(const char *path, HANDLE *out)
{
    wchar_t *name = wide_pipe_name(path);
    if (!name)
        return EILSEQ;
    do
        *out = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                           SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, NULL);
    while (*out == INVALID_HANDLE_VALUE && GetLastError() == ERROR_PIPE_BUSY &&
           WaitNamedPipeW(name, BUSY_PIPE_MS));
    int failure = *out == INVALID_HANDLE_VALUE ? errno_from_windows(GetLastError()) : 0;
    free(name);
    if (failure || has_trusted_owner(*out))
        return failure;
    CloseHandle(*out);
    return EACCES;
}

/* A socket that is not overlapped can be read and written as a file. */
static int connect_to_port(const struct endpoint *endpoint, HANDLE *out)
{
    union ip_address address;
    if (WSAStartup(MAKEWORD(2, 2), &(WSADATA){ 0 }) != 0 || !ip_address_fill(endpoint, &address))
        return EINVAL;
    SOCKET socket =
        WSASocketW(address.any.sa_family, SOCK_STREAM, 0, NULL, 0, WSA_FLAG_NO_HANDLE_INHERIT);
    *out = (HANDLE)socket; // NOLINT(performance-no-int-to-ptr): a socket is a handle.
    if (socket != INVALID_SOCKET && connect(socket, &address.any, sizeof address) == 0)
        return 0;
    int code = WSAGetLastError();
    closesocket(socket);
    return code == WSAECONNREFUSED ? ECONNREFUSED : code == WSAETIMEDOUT ? ETIMEDOUT : EIO;
}

FILE *socket_connect(const struct endpoint *endpoint)
{
    HANDLE handle;
    FILE *connection = NULL;
    int failure = endpoint->kind == ENDPOINT_UNIX ? connect_to_pipe(endpoint->place, &handle)
                                                  : connect_to_port(endpoint, &handle);
    errno = failure ? failure : handle_to_stream(handle, &connection);
    return connection;
}

bool socket_send(FILE *connection, struct text bytes)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library keeps handles as numbers.
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(connection));
    DWORD count;
    while (bytes.length && WriteFile(handle, bytes.data, (DWORD)bytes.length, &count, NULL))
        bytes = text_from(bytes, count);
    return !bytes.length;
}

/* A child gets only the handles that are listed for it. */
void socket_hide_from_children(int socket)
{
    (void)socket;
}

void socket_interrupt(int socket)
{
    shutdown((SOCKET)socket, SD_BOTH);
    CancelIoEx(LongToHandle(socket), NULL); // NOLINT(performance-no-int-to-ptr)
}
