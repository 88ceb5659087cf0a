#include "server/net/listeners.h"

#include "server/os/log.h"
#include "server/os/sockets.h"

enum {
    BACKLOG = 4096
};

struct listener {
    union stream socket;
    struct listeners *listeners;
    struct endpoint endpoint; /* Its place is the configuration's, or an inherited socket's. */
    bool is_local;
};

/* The entry of `listen` that the socket stands in for, or NULL. */
static const struct endpoint *entry_of(const struct inherited_socket *socket,
                                       const struct config *config)
{
    list_each (endpoint, &config->listen)
        if (inherited_answers_at(socket, endpoint))
            return endpoint;
    return NULL;
}

/* A port keeps its real address, since that decides who counts as local. */
static struct endpoint endpoint_of(const struct inherited_socket *socket,
                                   const struct config *config)
{
    const struct endpoint *entry = entry_of(socket, config);
    struct endpoint endpoint = socket->endpoint;
    if (endpoint.kind == ENDPOINT_UNIX)
        return entry ? *entry : endpoint;
    if (entry ? entry->kind == ENDPOINT_HTTP : socket->is_named_http)
        endpoint.kind = ENDPOINT_HTTP;
    return endpoint;
}

static bool is_inherited(const struct listeners *listeners, const struct config *config,
                         const struct endpoint *entry)
{
    list_each (socket, &listeners->inherited)
        if (inherited_answers_at(socket, entry) && endpoint_of(socket, config).kind == entry->kind)
            return true;
    return false;
}

static bool check_guarded(const struct endpoint *endpoint, const struct config *config,
                          struct error *error)
{
    return endpoint_is_local(endpoint) || config->token_file || config->permissions.count ||
           error_set(error, "listening on %s, beyond loopback, needs a token_file",
                     endpoint->place);
}

bool listeners_check(const struct listeners *listeners, const struct config *config,
                     struct error *error)
{
    list_each (socket, &listeners->inherited) {
        if (socket->endpoint.kind == ENDPOINT_UNIX && socket->is_named_http &&
            !entry_of(socket, config))
            return error_set(
                error, "the inherited socket %s is named http, but HTTP is served only over TCP",
                socket->endpoint.place);
        if (!check_guarded(&socket->endpoint, config, error))
            return false;
    }
    list_each (endpoint, &config->listen) {
        if (!socket_address_fits(endpoint))
            return error_set(
                error,
                "the socket path %s is too long: the most is %zu bytes; choose a shorter "
                "one with --listen unix:PATH",
                endpoint->place, socket_path_limit());
        if (!check_guarded(endpoint, config, error))
            return false;
    }
    return true;
}

static void on_connection(uv_stream_t *server, int status)
{
    struct listener *listener = server->data;
    listener->listeners->last_arrival_ms = uv_now(server->loop);
    if (status == 0)
        listener->listeners->on_connection(listener->listeners->context, server,
                                           listener->endpoint.kind, listener->is_local);
}

static bool is_everywhere(const char *address)
{
    return strspn(address, "0.:") == strlen(address);
}

static bool overlap(const struct endpoint *a, const struct endpoint *b)
{
    return a->port == b->port &&
           (strcmp(a->place, b->place) == 0 || is_everywhere(a->place) || is_everywhere(b->place));
}

/* The last listener is the one that failed. */
static bool is_in_own_way(const struct listeners *listeners, const struct endpoint *endpoint)
{
    for (size_t i = 0; i + 1 < listeners->open.count; i++)
        if (overlap(&listeners->open.items[i]->endpoint, endpoint))
            return true;
    return false;
}

static bool refuse_address(const struct listeners *listeners, const struct endpoint *endpoint,
                           const char *address, int status, struct error *error)
{
    bool is_busy = status == UV_EADDRINUSE && endpoint->kind != ENDPOINT_UNIX;
    list_each (socket, &listeners->inherited)
        if (is_busy && overlap(&socket->endpoint, endpoint))
            return error_set(error,
                             "cannot listen on %s: an inherited socket has that port on %s; give "
                             "`listen` and the socket unit the same address",
                             address, socket->endpoint.place);
    return error_set_kind(
        error, is_busy && !is_in_own_way(listeners, endpoint) ? ERROR_LOCKED : ERROR_OTHER,
        "cannot listen on %s: %s; choose another with --listen", address, uv_strerror(status));
}

/* Binds the endpoint if `inherited` is NULL. */
static bool open_one(struct listeners *listeners, uv_loop_t *loop, const struct config *config,
                     struct endpoint endpoint, const struct inherited_socket *inherited,
                     struct error *error)
{
    struct listener *listener = xcalloc(1, sizeof *listener);
    listener->listeners = listeners;
    listener->endpoint = endpoint;
    listener->is_local = endpoint_is_local(&endpoint);
    list_add(&listeners->open, listener);
    if (endpoint.kind == ENDPOINT_UNIX)
        uv_pipe_init(loop, &listener->socket.pipe, 0);
    else
        uv_tcp_init(loop, &listener->socket.tcp);
    int status;
    if (inherited)
        status = inherited_open(inherited, &listener->socket);
    else if (endpoint.kind == ENDPOINT_UNIX)
        status =
            socket_bind_path(&listener->socket.pipe, endpoint.place, (unsigned)config->socket_mode);
    else
        status = socket_bind_tcp(&listener->socket.tcp, &endpoint);
    listener->socket.handle.data = listener;
    if (status == 0)
        status = uv_listen(&listener->socket.stream, BACKLOG, on_connection);
    char *address = endpoint_show(&endpoint);
    list_add(&listeners->addresses, address);
    if (inherited && !entry_of(inherited, config))
        log_line("warning: %s was inherited and is served, though `listen` does not have it",
                 address);
    return status == 0 || refuse_address(listeners, &endpoint, address, status, error);
}

/* Those that stand in for `entry`, or with NULL, those that stand in for none. */
static bool open_inherited(struct listeners *listeners, uv_loop_t *loop,
                           const struct config *config, const struct endpoint *entry,
                           struct error *error)
{
    list_each (socket, &listeners->inherited)
        if (entry_of(socket, config) == entry &&
            !open_one(listeners, loop, config, endpoint_of(socket, config), socket, error))
            return false;
    return true;
}

bool listeners_open(struct listeners *listeners, uv_loop_t *loop, const struct config *config,
                    struct error *error)
{
    /* First, since a daemon that is there to stay has the ports too. */
    list_each (entry, &config->listen)
        if (entry->kind == ENDPOINT_UNIX && !is_inherited(listeners, config, entry) &&
            !socket_clear_way(entry, error))
            return false;
    list_each (entry, &config->listen) {
        bool ok = is_inherited(listeners, config, entry)
                      ? open_inherited(listeners, loop, config, entry, error)
                      : open_one(listeners, loop, config, *entry, NULL, error);
        if (!ok)
            return false;
    }
    return open_inherited(listeners, loop, config, NULL, error);
}

static void on_closed(uv_handle_t *handle)
{
    free(handle->data);
}

/* libuv removes the file of a socket that it has bound. */
void listeners_stop_accepting(struct listeners *listeners)
{
    list_each (listener, &listeners->open)
        uv_close(&(*listener)->socket.handle, on_closed);
    list_clear(&listeners->open);
}

void listeners_close(struct listeners *listeners)
{
    listeners_stop_accepting(listeners);
    inherited_list_clear(&listeners->inherited);
    string_list_clear(&listeners->addresses);
}
