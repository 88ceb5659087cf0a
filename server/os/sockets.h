/* Sockets, where libuv has no call or its own is not enough. On Windows, a named pipe stands in for
 * each Unix socket. */
#pragma once

#include "config/endpoint.h"

#include <stdio.h>
#include <uv.h>

union stream {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_pipe_t pipe;
    uv_tcp_t tcp;
};

union ip_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

bool ip_address_fill(const struct endpoint *endpoint, union ip_address *address);

/* In bytes. */
size_t socket_path_limit(void);
/* False for a path that is too long, which libuv would cut short in silence. */
bool socket_address_fits(const struct endpoint *endpoint);

/* Removes the socket file that a killed daemon has left behind. Fails if anything else is there. */
bool socket_clear_way(const struct endpoint *endpoint, struct error *error);
/* Both return 0 or libuv's error. A port of 0 is replaced by the real one. */
int socket_bind_path(uv_pipe_t *pipe, const char *path, unsigned mode);
int socket_bind_tcp(uv_tcp_t *tcp, struct endpoint *endpoint);

/* Whether the peer has connected to this address of ours, given as text. */
bool socket_has_address(const uv_tcp_t *tcp, struct text address);

/* Whether the peer can no longer read. Over TCP, that shows only after something has been sent. */
bool socket_peer_has_gone(const union stream *socket);

/* A blocking connection, to be read and closed as a file. NULL with errno on failure. */
FILE *socket_connect(const struct endpoint *endpoint);
bool socket_send(FILE *connection, struct text bytes);

/* For a socket that a library has opened. */
void socket_hide_from_children(int socket);
/* Ends a read or a write that another thread has under way. */
void socket_interrupt(int socket);
