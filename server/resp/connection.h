/* A connection that speaks the Redis protocol. */
#pragma once

#include "server/net/client.h"
#include "server/resp/pipeline.h"

/* What all such connections share. Only one has its turn at a time. */
struct resp_server {
    struct services *services;
    struct pipeline pipeline;
};

void resp_server_clear(struct resp_server *server);

/* Its context is a struct resp_server. */
extern const struct protocol resp_protocol;
