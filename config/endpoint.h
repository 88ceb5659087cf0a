/* Where a daemon listens, or a client connects: unix:PATH, tcp:HOST:PORT or http:HOST:PORT. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/list.h"
#include "codecs/base/text.h"

#define DEFAULT_TCP_ENDPOINT "tcp:127.0.0.1:7379"

#define DEFAULT_HTTP_ENDPOINT "http:127.0.0.1:7380"

enum endpoint_kind {
    ENDPOINT_UNIX,
    ENDPOINT_TCP,
    ENDPOINT_HTTP,
};

struct endpoint {
    enum endpoint_kind kind;
    char *place; /* A path, or a numeric address. */
    int port;
};

typedef LIST(struct endpoint) endpoint_list;

/* A relative path is taken from `folder`, which may be NULL. */
bool endpoint_parse(struct text text, const char *folder, struct endpoint *out,
                    struct error *error);
void endpoint_list_clear(endpoint_list *list);

/* As it is written, for the caller to free. */
char *endpoint_show(const struct endpoint *endpoint);
bool endpoint_is_local(const struct endpoint *endpoint);
