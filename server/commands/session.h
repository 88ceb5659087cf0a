/* What a connection's commands remember. */
#pragma once

#include "server/commands/errands.h"
#include "server/commands/tracking.h"
#include "server/net/client.h"
#include "store/registry.h"

struct services;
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
    struct services *services;
    struct client *client;
    uint64_t id; /* That of its client. */
    int protocol;

    bool is_local;
    bool may_read;
    bool may_write;
    const struct blob *token_name; /* NULL unless a confined token was presented. */
    bool awaits_load;

    char *name;
    char *library_name;
    char *library_version;
    struct saved_request *postponed; /* Until the first commit. */
    struct transaction transaction;
    struct errands errands;
    struct table subscriptions; /* To channels and patterns. */
    struct table channels;      /* Sets of the former, by folded name. */
    struct table patterns;      /* The latter. */
    size_t media_subscriptions;
    struct tracking tracking;
    struct change_waiter *change_waiter; /* During a CHANGES.WAIT. */
    bool awaits_commit;   /* Its call will be answered from a generation that is yet to come. */
    struct table handles; /* How many references it has to each. */
};

static inline struct session *session_of(const struct client *client)
{
    return client->session;
}

/* Makes it the client's session. */
void session_init(struct session *session, struct services *services, struct client *client,
                  bool is_local);
void session_admit(struct session *session, const struct token *token);
/* Back to the rights that it had without a token. */
void session_revoke(struct session *session);
/* As the configuration has it now. NULL unless it is confined. */
const struct permissions *session_permissions(const struct session *session);
/* Whose the leases, queries and batches are that it makes. Connections with the same rights are one
 * owner, so that a pool of them works. */
const char *session_owner(const struct session *session);
/* Its own, or anybody's if its rights are full. */
bool session_may_use(const struct session *session, const char *owner);
/* What its commands have made the daemon keep. */
size_t session_bytes(const struct session *session);
/* For a protocol's on_closed. Gives up all that the client's session holds. */
void session_end(struct client *client);
