/* A connection that speaks the Redis protocol. */
#pragma once

#include "server/commands/address.h"
#include "server/net/client.h"
#include "server/resp/request.h"

/* What all such connections share. Only one has its turn at a time. */
struct resp_server {
    struct services *services;
    /* For the next requests of a pipeline. They last for one turn, in which no commit can come. */
    struct request_parser lookahead;
    struct prefetched guesses[ADDRESSES_PREFETCHED];
    size_t guess_count;
    size_t guesses_used;
};

void resp_server_clear(struct resp_server *server);

/* Its context is a struct resp_server. */
extern const struct protocol resp_protocol;
