#include "endpoint.h"

#include "failure.h"

#include <stdlib.h>
#include <string.h>
#include <sys/un.h>

enum {
    DEFAULT_TIMEOUT_MS = 10000
};

static bool read_tcp(struct endpoint *endpoint, const char *place, struct assetd_error *error)
{
    const char *colon = strrchr(place, ':');
    char *end = NULL;
    long port = colon ? strtol(colon + 1, &end, 10) : 0;
    if (port < 1 || port > UINT16_MAX || *end)
        return error_set(error, "USAGE", "tcp:%s does not end with a port", place);
    int brackets = place[0] == '[' && colon[-1] == ']';
    endpoint->port = (int)port;
    endpoint->host =
        string_format(error, "%.*s", (int)(colon - place) - 2 * brackets, place + brackets);
    return endpoint->host != NULL;
}

bool endpoint_init(struct endpoint *endpoint, struct assetd_options options,
                   struct assetd_error *error)
{
    const char *address = options.address ? options.address : "tcp:127.0.0.1:7379";
    *endpoint = (struct endpoint){
        .address = strdup(address),
        .token = options.token ? strdup(options.token) : NULL,
        .timeout_ms = options.timeout_ms ? options.timeout_ms : DEFAULT_TIMEOUT_MS,
    };
    if (!allocated(endpoint->address, error) ||
        (options.token && !allocated(endpoint->token, error)))
        return false;
    if (strncmp(address, "tcp:", 4) == 0)
        return read_tcp(endpoint, address + 4, error);
    if (strncmp(address, "unix:", 5) != 0)
        return error_set(error, "USAGE", "an address is unix:PATH or tcp:HOST:PORT, not %s",
                         address);
    if (strlen(address + 5) >= sizeof(struct sockaddr_un){ 0 }.sun_path)
        return error_set(error, "USAGE", "the path is too long for a socket: %s", address);
    endpoint->path = endpoint->address + 5;
    return true;
}

void endpoint_clear(struct endpoint *endpoint)
{
    free(endpoint->address);
    free(endpoint->host);
    free(endpoint->token);
}
