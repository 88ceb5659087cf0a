/* No service manager passes sockets on Windows. */
#include "server/os/inherited.h"

bool inherited_take(inherited_list *sockets, struct error *error)
{
    (void)sockets;
    (void)error;
    return true;
}

void inherited_list_clear(inherited_list *sockets)
{
    list_clear(sockets);
}

bool inherited_answers_at(const struct inherited_socket *socket, const struct endpoint *endpoint)
{
    (void)socket;
    (void)endpoint;
    return false;
}

int inherited_open(const struct inherited_socket *socket, union stream *stream)
{
    (void)socket;
    (void)stream;
    return UV_ENOTSUP;
}
