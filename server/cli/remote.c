#include "server/cli/remote.h"

#include "config/trust.h"
#include "packs/disk/files.h"
#include "server/net/reply.h"
#include "server/net/tokens.h"
#include "server/os/sockets.h"
#include "server/state/database.h"
#include "server/state/state.h"

#include <errno.h>

static enum answer lost(const struct remote *remote, struct error *error)
{
    error_set(error, "lost the connection to %s, or it is not assetd", remote->address);
    return ANSWER_LOST;
}

static enum answer read_bulk(struct remote *remote, int64_t length, struct buffer *out,
                             struct error *error)
{
    if (length < 0)
        return ANSWER_NIL;
    if (length > INT32_MAX || fread(buffer_reserve(out, (size_t)length + 2), 1, (size_t)length + 2,
                                    remote->stream) != (size_t)length + 2)
        return lost(remote, error);
    out->length = (size_t)length;
    return ANSWER_TEXT;
}

static enum answer read_value(struct remote *remote, bool may_nest, struct buffer *out,
                              struct error *error)
{
    char line[8192];
    out->length = 0;
    if (!fgets(line, sizeof line, remote->stream) || !*line)
        return lost(remote, error);
    struct text rest = text_trim(text_of(line + 1));
    int64_t number;
    if (line[0] == '+' || line[0] == ':') {
        buffer_add(out, rest);
        return ANSWER_TEXT;
    }
    if (line[0] == '-') {
        rest = text_from(rest, text_starts_with(rest, TEXT("ERR ")) ? 4 : 0);
        error_set(error, "%.*s", (int)rest.length, rest.data);
        return ANSWER_REFUSED;
    }
    if (!text_to_integer(rest, &number) || (line[0] != '$' && (line[0] != '*' || !may_nest)))
        return lost(remote, error);
    if (line[0] == '$')
        return read_bulk(remote, number, out, error);
    enum answer answer = ANSWER_NIL;
    for (; number > 0 && answer != ANSWER_LOST; number--)
        answer = read_value(remote, false, out, error);
    return answer;
}

enum answer remote_read(struct remote *remote, struct buffer *out, struct error *error)
{
    return read_value(remote, true, out, error);
}

enum answer remote_ask(struct remote *remote, const char *const *words, struct buffer *out,
                       struct error *error)
{
    struct buffer bytes = { 0 };
    LIST(struct text) texts = { 0 };
    for (; *words; words++)
        list_add(&texts, text_of(*words));
    request_write(&bytes, texts.items, texts.count);
    list_clear(&texts);
    bool is_sent = socket_send(remote->stream, buffer_text(&bytes));
    buffer_clear(&bytes);
    return is_sent ? remote_read(remote, out, error) : lost(remote, error);
}

/* Only the first failure is told, since the first address is the likely one. */
static bool try_endpoint(struct remote *remote, const struct endpoint *endpoint,
                         struct error *error)
{
    remote->stream = socket_connect(endpoint);
    int failure = errno;
    string_replace(&remote->address, endpoint_show(endpoint));

    if (!remote->stream && !error->message)
        error_set(
            error,
            "cannot connect to %s: %s; is `assetd serve` running? --connect names another address",
            remote->address, errno_text(failure));
    return remote->stream != NULL;
}

static bool authenticate(struct remote *remote, const char *token_file, struct error *error)
{
    char *token = password_read(token_file, "token_file", error);
    struct buffer unused = { 0 };
    bool ok = token && remote_ask(remote, (const char *[]){ "AUTH", token, NULL }, &unused,
                                  error) == ANSWER_TEXT;
    buffer_clear(&unused);
    free(token);
    return ok;
}

bool remote_may_connect(const struct config *config, const struct endpoint *endpoint,
                        struct error *error)
{
    if (!trust_check_connection(config, endpoint, config->is_untrusted && state_is_in_use(config),
                                error))
        return false;
    char *folder = path_outer_folder(endpoint->place);
    bool is_link_in_state = endpoint->kind == ENDPOINT_UNIX && !config->overridden.listen &&
                            paths_are_one_file(folder, config->state) &&
                            path_kind(endpoint->place, LINKS_NOT_FOLLOWED) == PATH_LINK;
    free(folder);
    return !is_link_in_state || state_check_kind(endpoint->place, PATH_SOCKET, error);
}

/* While the daemon is down, any local user can listen on its port. So the token goes there only for
 * a command that needs it, and only if the daemon runs or the user has named the address. */
static bool check_port_is_ours(const struct remote *remote, const struct config *config,
                               struct error *error)
{
    return config->overridden.listen || state_is_in_use(config) ||
           error_set(error,
                     "%s answers, but no daemon is seen to run on the state folder %s, so the "
                     "token was not sent; "
                     "if that address is the one you mean, name it with --connect",
                     remote->address, config->state);
}

static bool connect_to_any(struct remote *remote, const struct config *config,
                           const char *token_file, struct error *error)
{
    list_each (endpoint, &config->listen) {
        if (endpoint->kind == ENDPOINT_HTTP)
            continue;
        if (!remote_may_connect(config, endpoint, error))
            return false;
        if (!try_endpoint(remote, endpoint, error))
            continue;
        error_clear(error);
        bool is_required = config->require_token || !endpoint_is_local(endpoint);
        bool is_for_writing =
            remote->changes_state && endpoint->kind != ENDPOINT_UNIX && config->token_file;
        if (!token_file && (is_required || is_for_writing)) {
            if (!trust_check_token_file(config, error) ||
                (!is_required && !check_port_is_ours(remote, config, error)))
                return false;
            token_file = config->token_file;
        }
        return !token_file || authenticate(remote, token_file, error);
    }
    return error->message ? false : error_set(error, "no unix: or tcp: address to connect to");
}

/* As redis-cli users write them too: a path, or HOST:PORT. */
static char *complete_address(const char *address)
{
    struct text rest = text_of(address);
    struct text scheme = text_cut(&rest, ':');
    if (text_is(scheme, "unix") || text_is(scheme, "tcp") || text_is(scheme, "http"))
        return xstrdup(address);
    if (text_is(scheme, "redis") && rest.data)
        return xformat("tcp:%s", rest.data);
    return xformat("%s:%s", rest.data && !strchr(address, '/') ? "tcp" : "unix", address);
}

bool remote_open(struct remote *remote, const struct invocation *invocation, struct error *error)
{
    struct config_request request = { .file = invocation->request.file,
                                      .state = invocation->request.state,
                                      .skips_outlines = true,
                                      .skips_schemas = true };
    if (invocation->connect)
        list_add(&request.listen, complete_address(invocation->connect));
    struct config *config = invocation->connect && !request.file
                                ? config_parse(&request, TEXT("stores:"), error)
                                : config_load(&request, error);
    /* Another daemon may have the default port, and --state has said which one is meant. */
    if (config && request.state && config->listen.items[0].kind == ENDPOINT_UNIX)
        for (; config->listen.count > 1; config->listen.count--)
            free(config->listen.items[config->listen.count - 1].place);
    bool ok = config && connect_to_any(remote, config, invocation->request.token_file, error);
    shared_unref(config);
    string_list_clear(&request.listen);
    return ok;
}

void remote_close(struct remote *remote)
{
    if (remote->stream)
        fclose(remote->stream);
    free(remote->address);
}
