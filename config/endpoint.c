#include "config/endpoint.h"

#include "codecs/base/buffer.h"

#include <arpa/inet.h>

static const char *const schemes[] = {
    [ENDPOINT_UNIX] = "unix",
    [ENDPOINT_TCP] = "tcp",
    [ENDPOINT_HTTP] = "http",
};

static void add_steps(struct buffer *out, struct text path)
{
    if (text_starts_with(path, TEXT("/"))) {
        out->length = 0;
        buffer_add_char(out, '/');
    }
    while (path.data) {
        struct text step = text_cut(&path, '/');
        if (!step.length || text_equal(step, TEXT(".")))
            continue;
        if (out->length && out->data[out->length - 1] != '/')
            buffer_add_char(out, '/');
        buffer_add(out, step);
    }
}

char *path_resolve(const char *folder, struct text path)
{
    struct buffer resolved = { 0 };
    add_steps(&resolved, text_of(folder));
    add_steps(&resolved, path);
    if (!resolved.length)
        buffer_add_char(&resolved, '.');
    return buffer_take(&resolved);
}

static bool parse_host_and_port(struct text text, struct endpoint *out)
{
    if (text_starts_with(text, TEXT("//")))
        text = text_from(text, 2);
    const char *colon = text.length ? memrchr(text.data, ':', text.length) : NULL;
    int64_t port;
    if (!colon || !text_to_integer(text_between(colon + 1, text_end(text)), &port) || port < 0 ||
        port > UINT16_MAX)
        return false;
    struct text host = text_between(text.data, colon);
    if (text_starts_with(host, TEXT("[")) && text_ends_with(host, TEXT("]")))
        host = (struct text){ host.data + 1, host.length - 2 };
    out->port = (int)port;
    out->place = text_is(host, "localhost") ? xstrdup("127.0.0.1") : text_copy(host);
    struct in6_addr unused;
    return inet_pton(AF_INET, out->place, &unused) == 1 ||
           inet_pton(AF_INET6, out->place, &unused) == 1;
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
    struct in_addr v4;
    struct in6_addr v6;
    if (endpoint->kind == ENDPOINT_UNIX)
        return true;
    if (inet_pton(AF_INET, endpoint->place, &v4) == 1)
        return ntohl(v4.s_addr) >> 24 == 127;
    return inet_pton(AF_INET6, endpoint->place, &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6);
}
