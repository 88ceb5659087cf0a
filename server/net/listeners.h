/* The sockets that clients connect to. */
#pragma once

#include "config/config.h"

struct daemon;

struct listeners {
    LIST(struct listener *) open;
    string_list addresses; /* With the real port, where 0 asked for any. */
};

/* What can be known to fail before anything is loaded. */
bool listeners_check(const struct config *config, struct error *error);

bool listeners_open(struct listeners *listeners, struct daemon *daemon, struct error *error);
void listeners_close(struct listeners *listeners);

/* A blocking socket connected to the endpoint, or -1 with errno. */
int endpoint_connect(const struct endpoint *endpoint);
