#include "server/os/sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

union socket_address {
    struct sockaddr any;
    struct sockaddr_un local;
    union ip_address ip;
};

static bool fill_address(const struct endpoint *endpoint, union socket_address *address)
{
    memset(address, 0, sizeof *address);
    if (endpoint->kind != ENDPOINT_UNIX)
        return ip_address_fill(endpoint, &address->ip);
    size_t length = strlen(endpoint->place);
    if (length >= sizeof address->local.sun_path)
        return false;
    address->local.sun_family = AF_UNIX;
    memcpy(address->local.sun_path, endpoint->place, length);
    return true;
}

size_t socket_path_limit(void)
{
    return sizeof(struct sockaddr_un){ 0 }.sun_path - 1;
}

bool socket_address_fits(const struct endpoint *endpoint)
{
    union socket_address address;
    return fill_address(endpoint, &address);
}

static int connect_to(const struct endpoint *endpoint)
{
    union socket_address address;
    if (!fill_address(endpoint, &address)) {
        errno = ENAMETOOLONG;
        return -1;
    }
    int descriptor = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    socklen_t length = endpoint->kind == ENDPOINT_UNIX ? sizeof address.local : sizeof address.ip;
    if (descriptor < 0 || connect(descriptor, &address.any, length) == 0)
        return descriptor;
    int failure = errno;
    close(descriptor);
    errno = failure;
    return -1;
}

bool socket_clear_way(const struct endpoint *endpoint, struct error *error)
{
    struct stat status;
    if (lstat(endpoint->place, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return error_set(error, "cannot listen on %s: a file that is no socket is in the way",
                         endpoint->place);
    int probe = connect_to(endpoint);
    if (probe < 0 && errno == ECONNREFUSED) {
        unlink(endpoint->place);
        return true;
    }
    if (probe >= 0)
        close(probe);
    return error_set(error, "cannot listen on %s: the address is already in use", endpoint->place);
}

int socket_bind_path(uv_pipe_t *pipe, const char *path, unsigned mode)
{
    int status = uv_pipe_bind(pipe, path);
    /* Nobody can connect before it listens, so the mode is in force from the start. */
    if (status == 0 && chmod(path, mode) != 0)
        status = -errno;
    /* libuv reports a missing folder as EACCES. */
    if (status == UV_EACCES && access(path, F_OK) != 0 && errno == ENOENT) {
        char *folder = xstrdup(path);
        char *slash = strrchr(folder, '/');
        if (slash && (*slash = '\0', access(folder, F_OK) != 0))
            status = UV_ENOENT;
        free(folder);
    }
    return status;
}

bool socket_peer_has_gone(const union stream *socket)
{
    struct pollfd watched = { 0 };
    return uv_fileno(&socket->handle, &watched.fd) == 0 && poll(&watched, 1, 0) > 0;
}

FILE *socket_connect(const struct endpoint *endpoint)
{
    int descriptor = connect_to(endpoint);
    FILE *connection = descriptor >= 0 ? fdopen(descriptor, "r") : NULL;
    if (descriptor >= 0 && !connection)
        out_of_memory();
    return connection;
}

bool socket_send(FILE *connection, struct text bytes)
{
    return send(fileno(connection), bytes.data, bytes.length, MSG_NOSIGNAL) ==
           (ssize_t)bytes.length;
}

void socket_hide_from_children(int socket)
{
    fcntl(socket, F_SETFD, FD_CLOEXEC);
}

void socket_interrupt(int socket)
{
    shutdown(socket, SHUT_RDWR);
}
