#include "server/resp/connection.h"

#include "server/commands/dispatch.h"
#include "server/commands/services.h"
#include "server/resp/request.h"

enum {
    UNAUTHENTICATED_REQUEST_BYTES = 16 << 10,
};

struct connection {
    struct session session;
    struct resp_server *server;
    struct request_parser parser;
};

void resp_server_clear(struct resp_server *server)
{
    pipeline_clear(&server->pipeline);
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

/* False if the next request is one for the parser. */
static bool run_pipelined(struct client *client, size_t max_bytes)
{
    struct connection *connection = client->state;
    struct pipeline *pipeline = &connection->server->pipeline;
    if (!pipeline_peek(pipeline) && !connection->parser.length)
        pipeline_fill(pipeline, text_from(buffer_text(&client->input), client->input_used),
                      connection->server->services->registry);
    const struct pipelined *request = pipeline_peek(pipeline);
    if (!request || request->length > max_bytes) {
        pipeline_forget(pipeline);
        return false;
    }
    dispatch(&connection->session, request->arguments, request->count, pipeline_take(pipeline));
    client->input_used += request->length;
    return true;
}

static enum client_step run_parsed(struct client *client, size_t max_bytes)
{
    struct connection *connection = client->state;
    struct request_parser *parser = &connection->parser;
    enum request_status status =
        request_parse(parser, client->input.data + client->input_used,
                      client->input.length - client->input_used, max_bytes);
    if (status == REQUEST_INCOMPLETE)
        return STEP_NEEDS_INPUT;
    if (status != REQUEST_READY) {
        refuse_request(client, status, parser->complaint);
        return STEP_TAKEN;
    }
    if (parser->arguments.count)
        dispatch(&connection->session, parser->arguments.items, parser->arguments.count,
                 (struct prefetched){ 0 });
    client->input_used += parser->length;
    request_parser_reset(parser);
    return STEP_TAKEN;
}

static enum client_step run_request(struct client *client, bool starts_turn)
{
    struct connection *connection = client->state;
    if (starts_turn)
        pipeline_forget(&connection->server->pipeline);
    if (dispatch_queued(&connection->session))
        return STEP_TAKEN;

    /* require_token may have been turned off. */
    if (!connection->session.may_read)
        session_revoke(&connection->session);
    if (client->input_used == client->input.length)
        return STEP_NEEDS_INPUT;
    size_t max_bytes = connection->session.may_read ? client->clients->limits.request_bytes
                                                    : UNAUTHENTICATED_REQUEST_BYTES;
    return run_pipelined(client, max_bytes) ? STEP_TAKEN : run_parsed(client, max_bytes);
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
