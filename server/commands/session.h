/* What a connection's commands remember. */
#pragma once

#include "server/commands/tracking.h"
#include "store/registry.h"

struct daemon;
struct token;
struct permissions;

/* A request with its own copy of its bytes. */
struct saved_request {
    size_t count;
    struct text arguments[];
};

size_t saved_request_bytes(const struct text *arguments, size_t count);
struct saved_request *saved_request_new(const struct text *arguments, size_t count);

struct transaction {
    bool is_open; /* Between MULTI and EXEC. */
    bool is_spoiled;
    LIST(struct saved_request *) queue;
    size_t bytes;
    /* While EXEC runs the queue: the one generation that all of it reads. */
    const struct registry *registry;
    size_t next;
};

void transaction_clear(struct transaction *transaction);

struct session {
    uint64_t id;
    int protocol;
    bool is_tcp;
    bool is_local;
    bool may_read;
    bool may_write;
    const struct blob *token_name; /* NULL unless a confined token was presented. */
    bool awaits_load;
    bool awaits_batch;
    char *name;
    char *library_name;
    char *library_version;
    struct transaction transaction;
    struct table subscriptions; /* As in pubsub.h. */
    struct tracking tracking;
    struct table handles; /* As in holders.h. */
};

void session_init(struct session *session, uint64_t id, bool is_tcp, bool is_local);
void session_admit(struct session *session, const struct token *token);
/* Back to the rights that it had without a token. */
void session_revoke(struct session *session);
/* As the configuration has it now. NULL unless it is confined. */
const struct permissions *session_permissions(const struct session *session,
                                              const struct daemon *daemon);
/* What its commands have made the daemon keep. */
size_t session_bytes(const struct session *session);
void session_clear(struct session *session, struct daemon *daemon);
