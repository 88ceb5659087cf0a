/* A client, and its commands by the kind of reply that they expect. */
#pragma once

#include "connection.h"

struct assetd {
    struct connection connection;
    size_t users; /* The caller until it closes, and each handle and borrow. */
    bool is_closed;
    struct loan *loans;
};

/* It connects at its first command. */
struct assetd *client_new(struct assetd_options options, struct assetd_error *error);
struct assetd *client_ref(struct assetd *client);
void client_unref(struct assetd *client);

/* A number as a word, which lasts to the end of the statement that makes it. */
struct digits {
    char text[24];
};

struct digits digits_of(uint64_t number);

/* Whatever the reply, unless it is an error. */
bool client_run(struct assetd *client, struct command command, struct assetd_error *error);
/* A reply of one hiredis type, for the caller to freeReplyObject. Nil is the error GONE. */
redisReply *client_expect(struct assetd *client, struct command command, int type,
                          struct assetd_error *error);
/* An id or a handle. */
uint64_t client_id(struct assetd *client, struct command command, struct assetd_error *error);
json_t *client_json(struct assetd *client, struct command command, struct assetd_error *error);

/* The value as a word, for the caller to free. */
char *word_from_json(const json_t *value, struct assetd_error *error);
