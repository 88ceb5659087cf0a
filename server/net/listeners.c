#include "server/net/listeners.h"

#include "server/daemon.h"
#include "server/net/client.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    BACKLOG = 4096
};

struct listener {
    union stream socket;
    struct daemon *daemon;
    enum endpoint_kind kind;
    bool is_local;
};

union socket_address {
    struct sockaddr any;
    struct sockaddr_un local;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

static bool fill_address(const struct endpoint *endpoint, union socket_address *address)
{
    memset(address, 0, sizeof *address);
    if (endpoint->kind != ENDPOINT_UNIX)
        return strchr(endpoint->place, ':')
                   ? uv_ip6_addr(endpoint->place, endpoint->port, &address->v6) == 0
                   : uv_ip4_addr(endpoint->place, endpoint->port, &address->v4) == 0;
    size_t length = strlen(endpoint->place);
    if (length >= sizeof address->local.sun_path)
        return false;
    address->local.sun_family = AF_UNIX;
    memcpy(address->local.sun_path, endpoint->place, length);
    return true;
}

int endpoint_connect(const struct endpoint *endpoint)
{
    union socket_address address;
    if (!fill_address(endpoint, &address)) {
        errno = ENAMETOOLONG;
        return -1;
    }
    int descriptor = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    socklen_t length = endpoint->kind == ENDPOINT_UNIX ? sizeof address.local : sizeof address.v6;
    if (descriptor < 0 || connect(descriptor, &address.any, length) == 0)
        return descriptor;
    int failure = errno;
    close(descriptor);
    errno = failure;
    return -1;
}

bool listeners_check(const struct config *config, struct error *error)
{
    list_each (endpoint, &config->listen) {
        union socket_address address;
        /* libuv would cut the path short in silence. */
        if (!fill_address(endpoint, &address))
            return error_set(
                error,
                "the socket path %s is too long: the most is 107 bytes; choose a shorter "
                "one with --listen unix:PATH",
                endpoint->place);
        if (!endpoint_is_local(endpoint) && !config->token_file && !config->permissions.count)
            return error_set(error, "listening on %s, beyond loopback, needs a token_file",
                             endpoint->place);
    }
    return true;
}

static void on_connection(uv_stream_t *server, int status)
{
    struct listener *listener = server->data;
    if (status == 0)
        clients_accept(&listener->daemon->clients, server, listener->kind, listener->is_local);
}

/* A daemon that was killed leaves its socket file behind. */
static bool clear_way(const struct endpoint *endpoint, struct error *error)
{
    struct stat status;
    if (lstat(endpoint->place, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return error_set(error, "cannot listen on %s: a file that is no socket is in the way",
                         endpoint->place);
    int probe = endpoint_connect(endpoint);
    if (probe < 0 && errno == ECONNREFUSED) {
        unlink(endpoint->place);
        return true;
    }
    if (probe >= 0)
        close(probe);
    return error_set(error, "cannot listen on %s: the address is already in use", endpoint->place);
}

static int bind_unix(struct listener *listener, const struct endpoint *endpoint)
{
    uv_pipe_init(&listener->daemon->loop, &listener->socket.pipe, 0);
    int status = uv_pipe_bind(&listener->socket.pipe, endpoint->place);
    /* Nobody can connect before it listens, so the mode is in force from the start. */
    if (status == 0 &&
        chmod(endpoint->place, (mode_t)listener->daemon->first_config->socket_mode) != 0)
        status = -errno;
    /* libuv reports a missing folder as EACCES. */
    if (status == UV_EACCES && access(endpoint->place, F_OK) != 0 && errno == ENOENT) {
        char *folder = xstrdup(endpoint->place);
        char *slash = strrchr(folder, '/');
        if (slash && (*slash = '\0', access(folder, F_OK) != 0))
            status = UV_ENOENT;
        free(folder);
    }
    return status;
}

static int bind_tcp(struct listener *listener, struct endpoint *endpoint)
{
    union socket_address address;
    int length = sizeof address;
    fill_address(endpoint, &address);
    uv_tcp_init(&listener->daemon->loop, &listener->socket.tcp);
    int status = uv_tcp_bind(&listener->socket.tcp, &address.any, 0);
    if (status == 0 &&
        (status = uv_tcp_getsockname(&listener->socket.tcp, &address.any, &length)) == 0)
        endpoint->port =
            ntohs(address.any.sa_family == AF_INET ? address.v4.sin_port : address.v6.sin6_port);
    return status;
}

static bool open_one(struct listeners *listeners, struct daemon *daemon, struct endpoint endpoint,
                     struct error *error)
{
    if (endpoint.kind == ENDPOINT_UNIX && !clear_way(&endpoint, error))
        return false;
    struct listener *listener = xcalloc(1, sizeof *listener);
    listener->daemon = daemon;
    listener->kind = endpoint.kind;
    listener->is_local = endpoint_is_local(&endpoint);
    list_add(&listeners->open, listener);
    int status = endpoint.kind == ENDPOINT_UNIX ? bind_unix(listener, &endpoint)
                                                : bind_tcp(listener, &endpoint);
    listener->socket.handle.data = listener;
    if (status == 0)
        status = uv_listen(&listener->socket.stream, BACKLOG, on_connection);
    char *address = endpoint_show(&endpoint);
    list_add(&listeners->addresses, address);
    return status == 0 || error_set(error, "cannot listen on %s: %s; choose another with --listen",
                                    address, uv_strerror(status));
}

bool listeners_open(struct listeners *listeners, struct daemon *daemon, struct error *error)
{
    list_each (endpoint, &daemon->first_config->listen)
        if (!open_one(listeners, daemon, *endpoint, error))
            return false;
    return true;
}

static void on_closed(uv_handle_t *handle)
{
    free(handle->data);
}

/* libuv removes a socket's file with it. */
void listeners_close(struct listeners *listeners)
{
    list_each (listener, &listeners->open)
        uv_close(&(*listener)->socket.handle, on_closed);
    list_clear(&listeners->open);
    string_list_clear(&listeners->addresses);
}
