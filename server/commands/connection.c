#include "server/commands/handlers.h"
#include "server/commands/pubsub.h"
#include "server/commands/services.h"
#include "server/media/holders.h"
#include "server/net/client.h"
#include "server/net/tokens.h"

enum {
    MAX_LABEL_BYTES = 256
};

/* Without tokens, the user "default" is like a Redis user without a password: any will do, and it
 * gains no right. `user` may be none. */
static bool authenticate(struct call *call, struct text user, struct text offered)
{
    const token_list *tokens = &call->services->tokens;
    if (!tokens->count && call->session->may_read && text_equal(user, TEXT("default")))
        return true;
    if (!tokens->count) {
        reply_error(&call->reply, "ERR AUTH was sent, but this daemon has no token_file");
        return false;
    }
    const struct token *token = tokens_find(tokens, offered);
    if (!token) {
        reply_error(&call->reply, "WRONGPASS invalid token");
        return false;
    }
    session_admit(call->session, token);
    tracking_doubt_rights(&call->session->tracking);
    return true;
}

void command_auth(struct call *call)
{
    if (authenticate(call, call->count > 1 ? call->arguments[0] : NO_TEXT,
                     call->arguments[call->count - 1]))
        reply_ok(&call->reply);
}

/* Labels are shown in CLIENT LIST, where spaces and line breaks separate things. */
static bool set_label(struct call *call, char **label, struct text text)
{
    bool is_plain = text.length <= MAX_LABEL_BYTES;
    for (size_t i = 0; is_plain && i < text.length; i++)
        is_plain = text.data[i] > ' ' && text.data[i] <= '~';
    if (is_plain)
        string_replace(label, text.length ? text_copy(text) : NULL);
    else
        reply_error(&call->reply,
                    "ERR a name has at most %d characters, and no spaces or special ones",
                    MAX_LABEL_BYTES);
    return is_plain;
}

/* Returns false after an error, having changed nothing. */
static bool apply_hello_options(struct call *call)
{
    const struct text *credentials = NULL;
    struct text name = text_of(call->session->name);
    for (size_t i = 1; i < call->count; i += 2) {
        if (text_is(call->arguments[i], "AUTH") && i + 2 < call->count)
            credentials = &call->arguments[++i];
        else if (text_is(call->arguments[i], "SETNAME") && i + 1 < call->count)
            name = call->arguments[i + 1];
        else
            return call_fail_usage(call);
    }
    if (!credentials && !call->session->may_read) {
        reply_error(&call->reply,
                    "NOAUTH Authentication required; send HELLO 3 AUTH default TOKEN");
        return false;
    }
    char *label = NULL;
    bool ok = set_label(call, &label, name) &&
              (!credentials || authenticate(call, credentials[0], credentials[1]));
    if (ok)
        string_replace(&call->session->name, label);
    else
        free(label);
    return ok;
}

static void describe_server(struct call *call)
{
    struct reply *reply = &call->reply;
    bool as_redis = call->services->config->answer_as_redis;
    reply_map(reply, 7);
    reply_pair(reply, "server", as_redis ? "redis" : "assetd");
    reply_pair(reply, "version", as_redis ? REDIS_VERSION : ASSETD_VERSION);
    reply_string(reply, "proto");
    reply_integer(reply, call->session->protocol);
    reply_string(reply, "id");
    reply_integer(reply, (int64_t)call->session->id);
    reply_pair(reply, "mode", "standalone");
    reply_pair(reply, "role", "master");
    reply_string(reply, "modules");
    reply_array(reply, 0);
}

void command_hello(struct call *call)
{
    int64_t protocol = call->session->protocol;
    if (call->count &&
        (!text_to_integer(call->arguments[0], &protocol) || protocol < 2 || protocol > 3)) {
        reply_error(&call->reply, "NOPROTO unsupported protocol version; use 2 or 3");
        return;
    }
    if (!apply_hello_options(call))
        return;
    call->reply.protocol = call->session->protocol = (int)protocol;
    describe_server(call);
}

void command_ping(struct call *call)
{
    if (call->session->subscriptions.count && call->session->protocol == 2) {
        reply_array(&call->reply, 2);
        reply_string(&call->reply, "pong");
        reply_text(&call->reply, call->count ? call->arguments[0] : TEXT(""));
    } else if (call->count) {
        command_echo(call);
    } else {
        reply_status(&call->reply, "PONG");
    }
}

void command_echo(struct call *call)
{
    reply_text(&call->reply, call->arguments[0]);
}

void command_accept(struct call *call)
{
    reply_ok(&call->reply);
}

void command_select(struct call *call)
{
    if (text_is(call->arguments[0], "0"))
        reply_ok(&call->reply);
    else
        reply_error(&call->reply, "ERR DB index is out of range; only database 0 exists");
}

void command_quit(struct call *call)
{
    reply_ok(&call->reply);
    generators_leave(call->services, call->session->id);
    call->session->client->phase = CLIENT_LEAVING;
}

/* Gives up all that it holds, and makes it as new. */
static void session_reset(struct session *session)
{
    struct services *services = session->services;
    errands_clear(&session->errands);
    pubsub_leave_all(session);
    tracking_stop(session);
    generators_leave(services, session->id);
    holder_release_all(services->media, &session->handles);
    transaction_clear(&session->transaction);
    shared_unref(session->token_name);
    free(session->name);
    free(session->library_name);
    free(session->library_version);
    session_init(session, services, session->client, session->is_local);
}

void session_end(struct client *client)
{
    free(session_of(client)->postponed);
    session_of(client)->postponed = NULL;
    change_waiters_leave(session_of(client));
    session_reset(session_of(client));
}

void command_reset(struct call *call)
{
    session_reset(call->session);
    reply_status(&call->reply, "RESET");
}

void command_client_id(struct call *call)
{
    reply_integer(&call->reply, (int64_t)call->session->id);
}

void command_client_getname(struct call *call)
{
    reply_string(&call->reply, call->session->name);
}

void command_client_setname(struct call *call)
{
    if (set_label(call, &call->session->name, call->arguments[0]))
        reply_ok(&call->reply);
}

void command_client_setinfo(struct call *call)
{
    bool is_name = text_is(call->arguments[0], "LIB-NAME");
    if (!is_name && !text_is(call->arguments[0], "LIB-VER"))
        reply_error(&call->reply, "ERR the attribute must be LIB-NAME or LIB-VER");
    else if (set_label(call,
                       is_name ? &call->session->library_name : &call->session->library_version,
                       call->arguments[1]))
        reply_ok(&call->reply);
}

static void reply_client_lines(struct call *call, struct client *const *clients, size_t count)
{
    struct buffer lines = { 0 };
    for (size_t i = 0; i < count; i++) {
        const struct session *session = session_of(clients[i]);
        buffer_format(&lines,
                      "id=%llu name=%s db=0 sub=%zu omem=%zu resp=%d lib-name=%s lib-ver=%s\n",
                      (unsigned long long)session->id, session->name ? session->name : "",
                      session->subscriptions.count, clients[i]->held_bytes, session->protocol,
                      session->library_name ? session->library_name : "",
                      session->library_version ? session->library_version : "");
    }
    reply_text(&call->reply, buffer_text(&lines));
    buffer_clear(&lines);
}

void command_client_info(struct call *call)
{
    reply_client_lines(call, &call->session->client, 1);
}

void command_client_list(struct call *call)
{
    reply_client_lines(call, call->services->clients.all.items, call->services->clients.all.count);
}
