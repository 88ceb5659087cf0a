#include "config/endpoint.h"

#include "packs/disk/paths.h"

#include <uv.h>

static const char *const schemes[] = {
    [ENDPOINT_UNIX] = "unix",
    [ENDPOINT_TCP] = "tcp",
    [ENDPOINT_HTTP] = "http",
};

/* Returns the number of bytes, which is 0 for what is no numeric address. */
static size_t parse_address(const char *text, uint8_t bytes[16])
{
    if (uv_inet_pton(AF_INET, text, bytes) == 0)
        return 4;
    /* libuv would drop a zone, as in fe80::1%eth0, in silence. */
    return !strchr(text, '%') && uv_inet_pton(AF_INET6, text, bytes) == 0 ? 16 : 0;
}

static bool parse_host_and_port(struct text text, struct endpoint *out)
{
    if (text_starts_with(text, TEXT("//")))
        text = text_from(text, 2);
    const char *colon = text_find_last(text, ':');
    int64_t port;
    if (!colon || !text_to_integer(text_between(colon + 1, text_end(text)), &port) || port < 0 ||
        port > UINT16_MAX)
        return false;
    struct text host = text_between(text.data, colon);
    if (text_starts_with(host, TEXT("[")) && text_ends_with(host, TEXT("]")))
        host = (struct text){ host.data + 1, host.length - 2 };
    out->port = (int)port;
    out->place = text_is(host, "localhost") ? xstrdup("127.0.0.1") : text_copy(host);
    uint8_t unused[16];
    return parse_address(out->place, unused) > 0;
}

bool endpoint_parse(struct text text, const char *folder, struct endpoint *out, struct error *error)
{
    struct text rest = text_is_plain(text, SIZE_MAX) ? text : NO_TEXT;
    struct text scheme = text_cut(&rest, ':');
    *out = (struct endpoint){ .kind = text_is(scheme, "http") ? ENDPOINT_HTTP : ENDPOINT_TCP };
    if (text_is(scheme, "unix") && rest.length) {
        *out = (struct endpoint){ ENDPOINT_UNIX, path_resolve(folder, rest), 0 };
        return true;
    }
    if (text_is(scheme, schemes[out->kind]) && parse_host_and_port(rest, out))
        return true;
    string_replace(&out->place, NULL);
    return error_set(
        error,
        "\"%.*s\" is not an address; write unix:PATH, tcp:IP:PORT or http:IP:PORT, such as %s",
        TEXT_SHOWN(text), DEFAULT_TCP_ENDPOINT);
}

void endpoint_list_clear(endpoint_list *list)
{
    list_each (endpoint, list)
        free(endpoint->place);
    list_clear(list);
}

char *endpoint_show(const struct endpoint *endpoint)
{
    if (endpoint->kind == ENDPOINT_UNIX)
        return xformat("unix:%s", endpoint->place);
    bool is_v6 = strchr(endpoint->place, ':') != NULL;
    return xformat("%s:%s%s%s:%d", schemes[endpoint->kind], is_v6 ? "[" : "", endpoint->place,
                   is_v6 ? "]" : "", endpoint->port);
}

bool endpoint_is_local(const struct endpoint *endpoint)
{
    static const uint8_t loopback_v6[16] = { [15] = 1 };
    if (endpoint->kind == ENDPOINT_UNIX)
        return true;
    uint8_t bytes[16];
    size_t length = parse_address(endpoint->place, bytes);
    return length == 4 ? bytes[0] == 127 : length == 16 && memcmp(bytes, loopback_v6, 16) == 0;
}
