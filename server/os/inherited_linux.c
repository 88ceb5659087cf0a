#include "server/os/inherited.h"

#include "packs/disk/files.h"

#include <stdlib.h>
#include <sys/un.h>
#include <systemd/sd-daemon.h>

/* Returns what is wrong with the descriptor, or NULL. */
static const char *read_address(int descriptor, struct endpoint *endpoint)
{
    /* The storage is longer than any path, so a zero always follows one. */
    union {
        struct sockaddr_storage storage;
        struct sockaddr any;
        struct sockaddr_un local;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address = { 0 };
    socklen_t length = sizeof address;
    char host[INET6_ADDRSTRLEN];
    if (getsockname(descriptor, &address.any, &length) != 0)
        return "is not a socket; use ListenStream=";
    if (sd_is_socket(descriptor, AF_UNSPEC, SOCK_STREAM, -1) <= 0)
        return "is not a stream socket; use ListenStream=";
    if (sd_is_socket(descriptor, AF_UNSPEC, SOCK_STREAM, 1) <= 0)
        return "is not listening; pass the listening socket itself, with Accept=no";
    if (address.any.sa_family == AF_UNIX) {
        if (!address.local.sun_path[0])
            return "is an abstract socket, which has no file mode to keep anyone from writing; "
                   "give it a path";
        *endpoint =
            (struct endpoint){ .kind = ENDPOINT_UNIX, .place = xstrdup(address.local.sun_path) };
        return NULL;
    }
    if (uv_ip_name(&address.any, host, sizeof host) != 0)
        return "is neither a Unix socket nor a TCP one";
    *endpoint = (struct endpoint){
        .kind = ENDPOINT_TCP,
        .place = xstrdup(host),
        .port = ntohs(address.any.sa_family == AF_INET ? address.v4.sin_port : address.v6.sin6_port)
    };
    return NULL;
}

bool inherited_take(inherited_list *sockets, struct error *error)
{
    /* libsystemd takes a count of none for a mistake. */
    const char *announced = getenv("LISTEN_FDS");
    if (announced && strcmp(announced, "0") == 0)
        unsetenv("LISTEN_FDS");
    char **names = NULL;
    /* This also marks each descriptor to be closed in children. */
    int count = sd_listen_fds_with_names(true, &names);
    if (count < 0)
        return error_set(error,
                         "cannot inherit the sockets that LISTEN_PID, LISTEN_FDS and "
                         "LISTEN_FDNAMES describe: %s",
                         errno_text(-count));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        struct inherited_socket socket = { .descriptor = SD_LISTEN_FDS_START + i,
                                           .is_named_http = strcmp(names[i], "http") == 0 };
        const char *fault = read_address(socket.descriptor, &socket.endpoint);
        if (!fault)
            list_add(sockets, socket);
        else if (ok)
            ok = error_set(error, "the inherited descriptor %d %s", socket.descriptor, fault);
        free(names[i]);
    }
    free(names);
    return ok;
}

void inherited_list_clear(inherited_list *sockets)
{
    list_each (socket, sockets)
        free(socket->endpoint.place);
    list_clear(sockets);
}

static bool takes_v4_too(int descriptor)
{
    int is_v6_only;
    socklen_t length = sizeof is_v6_only;
    return getsockopt(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &is_v6_only, &length) == 0 &&
           !is_v6_only;
}

bool inherited_answers_at(const struct inherited_socket *socket, const struct endpoint *endpoint)
{
    const struct endpoint *own = &socket->endpoint;
    if (own->kind == ENDPOINT_UNIX || endpoint->kind == ENDPOINT_UNIX)
        return own->kind == endpoint->kind && paths_are_one_file(own->place, endpoint->place);
    if (own->port != endpoint->port)
        return false;
    /* An IPv6 address has many spellings. */
    struct in6_addr bytes;
    char usual[INET6_ADDRSTRLEN];
    if (uv_inet_pton(AF_INET6, endpoint->place, &bytes) == 0)
        return strcmp(own->place, "::") == 0 ||
               (uv_inet_ntop(AF_INET6, &bytes, usual, sizeof usual) == 0 &&
                strcmp(own->place, usual) == 0);
    return strcmp(own->place, endpoint->place) == 0 || strcmp(own->place, "0.0.0.0") == 0 ||
           (strcmp(own->place, "::") == 0 && takes_v4_too(socket->descriptor));
}

/* libuv removes the file only of a socket that it has bound. */
int inherited_open(const struct inherited_socket *socket, union stream *stream)
{
    return socket->endpoint.kind == ENDPOINT_UNIX ? uv_pipe_open(&stream->pipe, socket->descriptor)
                                                  : uv_tcp_open(&stream->tcp, socket->descriptor);
}
