#include "server/resp/connection.h"

#include "server/commands/dispatch.h"
#include "server/commands/services.h"

enum {
    LOOK_AHEAD_BYTES = 4 << 10,
    UNAUTHENTICATED_REQUEST_BYTES = 16 << 10,
};

struct connection {
    struct session session;
    struct resp_server *server;
    struct request_parser parser;
};

void resp_server_clear(struct resp_server *server)
{
    request_parser_clear(&server->lookahead);
}

static void open_connection(struct client *client, void *server, bool is_local)
{
    struct connection *connection = client->state = xcalloc(1, sizeof *connection);
    connection->server = server;
    session_init(&connection->session, connection->server->services, client, is_local);
}

static void free_connection(struct client *client)
{
    struct connection *connection = client->state;
    request_parser_clear(&connection->parser);
    free(connection);
}

static size_t held_bytes(const struct client *client)
{
    const struct connection *connection = client->state;
    return request_parser_bytes(&connection->parser) + session_bytes(&connection->session);
}

static void refuse(struct client *client, const char *error)
{
    struct reply reply = reply_begin(&client->output, session_of(client)->protocol, SIZE_MAX);
    reply_error(&reply, "%s", error);
}

static void refuse_request(struct client *client, enum request_status status, const char *complaint)
{
    if (status == REQUEST_IS_HTTP) {
        client_close(client);
        return;
    }
    char *error = status == REQUEST_MALFORMED
                      ? xformat("ERR Protocol error: %s", complaint)
                      : xformat("ERR limit: the request is too large (limits.request_bytes)");
    client_refuse(client, error);
    free(error);
}

/* Takes the first argument of each request for an address. */
static void look_ahead(struct resp_server *server, const struct client *client)
{
    struct request_parser *lookahead = &server->lookahead;
    struct text addresses[ADDRESSES_PREFETCHED];
    char *at = client->input.data + client->input_used;
    size_t left = client->input.length - client->input_used;
    size_t count = 0;
    left = left < LOOK_AHEAD_BYTES ? left : LOOK_AHEAD_BYTES;
    /* Parsing an inline request would change it. */
    while (count < COUNT_OF(addresses) && left && *at == '*' &&
           request_parse(lookahead, at, left, left) == REQUEST_READY) {
        addresses[count++] =
            lookahead->arguments.count > 1 ? lookahead->arguments.items[1] : NO_TEXT;
        at += lookahead->length;
        left -= lookahead->length;
        request_parser_reset(lookahead);
    }
    request_parser_reset(lookahead);
    address_prefetch(server->services->registry, addresses, count, &server->services->scratch,
                     server->guesses);
    server->guess_count = count;
    server->guesses_used = 0;
}

static enum client_step run_request(struct client *client, bool starts_turn)
{
    struct connection *connection = client->state;
    struct resp_server *server = connection->server;
    struct request_parser *parser = &connection->parser;
    if (starts_turn)
        server->guess_count = server->guesses_used = 0;
    if (dispatch_queued(&connection->session))
        return STEP_TAKEN;

    /* require_token may have been turned off. */
    if (!connection->session.may_read)
        session_revoke(&connection->session);
    size_t available = client->input.length - client->input_used;
    size_t max_bytes = connection->session.may_read ? client->clients->limits.request_bytes
                                                    : UNAUTHENTICATED_REQUEST_BYTES;
    enum request_status status =
        available
            ? request_parse(parser, client->input.data + client->input_used, available, max_bytes)
            : REQUEST_INCOMPLETE;
    if (status == REQUEST_INCOMPLETE)
        return STEP_NEEDS_INPUT;
    if (status != REQUEST_READY) {
        refuse_request(client, status, parser->complaint);
        return STEP_TAKEN;
    }
    if (server->guesses_used == server->guess_count && parser->length < available &&
        parser->expected && server->services->registry)
        look_ahead(server, client);
    struct prefetched guess = server->guesses_used < server->guess_count
                                  ? server->guesses[server->guesses_used++]
                                  : (struct prefetched){ 0 };
    if (parser->arguments.count)
        dispatch(&connection->session, parser->arguments.items, parser->arguments.count, guess);
    client->input_used += parser->length;
    request_parser_reset(parser);
    return STEP_TAKEN;
}

static void send_pushes(struct client *client)
{
    if (session_of(client)->transaction.registry)
        return;
    buffer_add(&client->output, buffer_text(&client->pushes));
    buffer_clear(&client->pushes);
}

const struct protocol resp_protocol = {
    .name = "resp",
    .open = open_connection,
    .step = run_request,
    .send_pushes = send_pushes,
    .refuse = refuse,
    .held_bytes = held_bytes,
    .on_closed = session_end,
    .free = free_connection,
};
