/* Listening sockets that a service manager holds open, and passes to each run of the daemon.
 * They stay the manager's: we close our descriptors, and never unlink, chmod or shut one down. */
#pragma once

#include "config/endpoint.h"
#include "server/os/sockets.h"

struct inherited_socket {
    int descriptor;
    /* Its real address. The kind is ENDPOINT_UNIX or ENDPOINT_TCP, whatever it will speak. */
    struct endpoint endpoint;
    bool is_named_http;
};

typedef LIST(struct inherited_socket) inherited_list;

/* Once, before any thread starts, since it removes the manager's variables from the environment.
 * Finds none without a manager. The list must be cleared after a failure too. */
bool inherited_take(inherited_list *sockets, struct error *error);
/* Closes no descriptor. */
void inherited_list_clear(inherited_list *sockets);

/* Whether a client that connects to `endpoint` arrives at this socket. */
bool inherited_answers_at(const struct inherited_socket *socket, const struct endpoint *endpoint);

/* `stream` has been initialised for the socket's kind. Returns 0 or libuv's error. */
int inherited_open(const struct inherited_socket *socket, union stream *stream);
