#include "server/os/sockets.h"

bool ip_address_fill(const struct endpoint *endpoint, union ip_address *address)
{
    return strchr(endpoint->place, ':')
               ? uv_ip6_addr(endpoint->place, endpoint->port, &address->v6) == 0
               : uv_ip4_addr(endpoint->place, endpoint->port, &address->v4) == 0;
}

int socket_bind_tcp(uv_tcp_t *tcp, struct endpoint *endpoint)
{
    union ip_address address;
    int length = sizeof address;
    ip_address_fill(endpoint, &address);
    int status = uv_tcp_bind(tcp, &address.any, 0);
    if (status == 0 && (status = uv_tcp_getsockname(tcp, &address.any, &length)) == 0)
        endpoint->port =
            ntohs(address.any.sa_family == AF_INET ? address.v4.sin_port : address.v6.sin6_port);
    return status;
}

bool socket_has_address(const uv_tcp_t *tcp, struct text address)
{
    union ip_address own;
    int length = sizeof own;
    char text[INET6_ADDRSTRLEN];
    if (uv_tcp_getsockname(tcp, &own.any, &length) != 0 ||
        uv_ip_name(&own.any, text, sizeof text) != 0)
        return false;
    return text_is(address, text) || (text_starts_with(text_of(text), TEXT("::ffff:")) &&
                                      text_is(address, text + strlen("::ffff:")));
}
