#include "server/net/listeners.h"

#include "server/os/sockets.h"

enum {
    BACKLOG = 4096
};

struct listener {
    union stream socket;
    struct listeners *listeners;
    struct endpoint endpoint; /* Its place is the configuration's. */
    bool is_local;
};

bool listeners_check(const struct config *config, struct error *error)
{
    list_each (endpoint, &config->listen) {
        if (!socket_address_fits(endpoint))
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
        listener->listeners->on_connection(listener->listeners->context, server,
                                           listener->endpoint.kind, listener->is_local);
}

static bool is_everywhere(const char *address)
{
    return strspn(address, "0.:") == strlen(address);
}

/* The last listener is the one that failed. */
static bool is_in_own_way(const struct listeners *listeners, const struct endpoint *endpoint)
{
    for (size_t i = 0; i + 1 < listeners->open.count; i++) {
        const struct endpoint *own = &listeners->open.items[i]->endpoint;
        if (own->port == endpoint->port &&
            (strcmp(own->place, endpoint->place) == 0 || is_everywhere(own->place) ||
             is_everywhere(endpoint->place)))
            return true;
    }
    return false;
}

static bool open_one(struct listeners *listeners, uv_loop_t *loop, unsigned mode,
                     struct endpoint endpoint, struct error *error)
{
    struct listener *listener = xcalloc(1, sizeof *listener);
    listener->listeners = listeners;
    listener->endpoint = endpoint;
    listener->is_local = endpoint_is_local(&endpoint);
    list_add(&listeners->open, listener);
    int status;
    if (endpoint.kind == ENDPOINT_UNIX) {
        uv_pipe_init(loop, &listener->socket.pipe, 0);
        status = socket_bind_path(&listener->socket.pipe, endpoint.place, mode);
    } else {
        uv_tcp_init(loop, &listener->socket.tcp);
        status = socket_bind_tcp(&listener->socket.tcp, &endpoint);
    }
    listener->socket.handle.data = listener;
    if (status == 0)
        status = uv_listen(&listener->socket.stream, BACKLOG, on_connection);
    char *address = endpoint_show(&endpoint);
    list_add(&listeners->addresses, address);
    bool may_pass = status == UV_EADDRINUSE && endpoint.kind != ENDPOINT_UNIX &&
                    !is_in_own_way(listeners, &endpoint);
    return status == 0 || error_set_kind(error, may_pass ? ERROR_LOCKED : ERROR_OTHER,
                                         "cannot listen on %s: %s; choose another with --listen",
                                         address, uv_strerror(status));
}

bool listeners_open(struct listeners *listeners, uv_loop_t *loop, const struct config *config,
                    struct error *error)
{
    /* First, since a daemon that is there to stay has the ports too. */
    list_each (endpoint, &config->listen)
        if (endpoint->kind == ENDPOINT_UNIX && !socket_clear_way(endpoint, error))
            return false;
    list_each (endpoint, &config->listen)
        if (!open_one(listeners, loop, (unsigned)config->socket_mode, *endpoint, error))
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
