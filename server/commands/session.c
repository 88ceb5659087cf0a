#include "server/commands/session.h"

#include "server/commands/services.h"

enum {
    /* About what a subscription costs, if its name is a long one. */
    SUBSCRIPTION_BYTES = 1280,
    /* Without what it shares with those of other clients. */
    ERRAND_BYTES = 640,
};

size_t saved_request_bytes(const struct text *arguments, size_t count)
{
    size_t size = sizeof(struct saved_request) + count * sizeof *arguments;
    for (size_t i = 0; i < count; i++)
        size += arguments[i].length;
    return size;
}

struct saved_request *saved_request_new(const struct text *arguments, size_t count)
{
    struct saved_request *saved = xmalloc(saved_request_bytes(arguments, count));
    saved->count = count;
    char *bytes = (char *)&saved->arguments[count];
    for (size_t i = 0; i < count; i++) {
        memcpy(bytes, arguments[i].data, arguments[i].length);
        saved->arguments[i] = (struct text){ bytes, arguments[i].length };
        bytes += arguments[i].length;
    }
    return saved;
}

void transaction_clear(struct transaction *transaction)
{
    list_each (request, &transaction->queue)
        free(*request);
    list_clear(&transaction->queue);
    shared_unref(transaction->registry);
    *transaction = (struct transaction){ 0 };
}

void session_init(struct session *session, struct services *services, struct client *client,
                  bool is_local)
{
    *session = (struct session){ .services = services,
                                 .client = client,
                                 .id = client->id,
                                 .protocol = 2,
                                 .is_local = is_local };
    client->session = session;
    session_revoke(session);
}

void session_revoke(struct session *session)
{
    session->may_read = session->is_local && !session->services->config->require_token;
    session->may_write = session->may_read && !session->client->is_tcp;
    shared_unref(session->token_name);
    session->token_name = NULL;
}

void session_admit(struct session *session, const struct token *token)
{
    session->may_read = session->may_write = true;
    shared_unref(session->token_name);
    session->token_name = shared_ref(token->name);
}

const struct permissions *session_permissions(const struct session *session)
{
    return permissions_find(&session->services->config->permissions,
                            blob_text(session->token_name));
}

/* No token has a line break in its name. */
const char *session_owner(const struct session *session)
{
    return session->token_name  ? session->token_name->data
           : session->may_write ? "\nwriters"
                                : "\nreaders";
}

bool session_may_use(const struct session *session, const char *owner)
{
    bool has_full_rights = session->may_write && !session->token_name;
    return has_full_rights || strcmp(session_owner(session), owner) == 0;
}

size_t session_bytes(const struct session *session)
{
    const struct saved_request *postponed = session->postponed;
    return (postponed ? saved_request_bytes(postponed->arguments, postponed->count) : 0) +
           session->transaction.bytes + session->tracking.bytes +
           session->errands.count * ERRAND_BYTES +
           session->subscriptions.count * SUBSCRIPTION_BYTES;
}
