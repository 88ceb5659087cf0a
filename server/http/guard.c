/* Who may ask. A web page can make a browser send requests to loopback, and with a name of its own
 * that resolves there it can read the answers. So the Host must be ours, and so must any Origin. */
#include "server/commands/services.h"
#include "server/http/exchange.h"
#include "server/http/response.h"

/* Without its port, which a tunnel or a container may have changed, and without brackets. */
static struct text name_of(struct text host)
{
    bool is_v6 = text_starts_with(host, TEXT("["));
    struct text rest = text_from(host, is_v6);
    struct text name = text_cut(&rest, is_v6 ? ']' : ':');
    int64_t port;
    if (is_v6 && text_starts_with(rest, TEXT(":")))
        rest = text_from(rest, 1);
    return !rest.length || text_to_integer(rest, &port) ? name : NO_TEXT;
}

static bool is_our_host(const struct exchange *exchange, struct text host)
{
    struct text name = name_of(host);
    list_each (known, &exchange->session.services->config->http_hosts)
        if (text_is(name, *known) || text_is(host, *known))
            return true;
    return text_is(name, "localhost") || text_is(name, "127.0.0.1") || text_is(name, "::1") ||
           socket_has_address(&exchange->client->socket.tcp, name);
}

static bool is_our_origin(struct text origin, struct text host)
{
    struct text scheme = text_cut(&origin, ':');
    char *wanted = xformat("//%.*s", (int)host.length, host.length ? host.data : "");
    bool is_ours = (text_is(scheme, "http") || text_is(scheme, "https")) && text_is(origin, wanted);
    free(wanted);
    return is_ours;
}

/* An image or a script of another site comes without an Origin. A link to the console is fine. */
static bool is_from_other_site(const struct http_request *request)
{
    struct text site = http_header(request, "Sec-Fetch-Site");
    bool opens_page = text_is(http_header(request, "Sec-Fetch-Dest"), "document") &&
                      request->method == METHOD_GET &&
                      !text_starts_with(http_path(request), TEXT("/v1/"));
    return site.data && !text_is(site, "same-origin") && !text_is(site, "none") && !opens_page;
}

static bool check_place(struct exchange *exchange)
{
    const struct http_request *request = &exchange->request;
    /* HTTP lets a target that is a whole URL speak in place of the header. */
    struct text authority = http_authority(request);
    struct text host = authority.data ? authority : http_header(request, "Host");
    struct text origin = http_header(request, "Origin");
    size_t hosts = http_header_count(request, "Host");
    if (hosts > 1 || (!hosts && request->is_http_1_1) || http_header_count(request, "Origin") > 1 ||
        !text_starts_with(http_path(request), TEXT("/")))
        respond_error(exchange, STATUS_BAD_REQUEST,
                      "ERR a request needs one Host, and a path that starts with a slash");
    else if (authority.data && !is_our_host(exchange, authority))
        respond_error(exchange, STATUS_BAD_REQUEST,
                      "ERR this is no proxy, and \"%.*s\" is not this daemon; if it should be, add "
                      "it to http_hosts",
                      TEXT_SHOWN(authority));
    else if (hosts && !is_our_host(exchange, host))
        respond_error(
            exchange, STATUS_FORBIDDEN,
            "NOPERM the Host \"%.*s\" is not this daemon's; if it should be, add it to http_hosts",
            TEXT_SHOWN(host));
    else if ((origin.data && !is_our_origin(origin, host)) || is_from_other_site(request))
        respond_error(exchange, STATUS_FORBIDDEN,
                      "NOPERM pages of another origin may not ask this daemon");
    else
        return true;
    return false;
}

static bool check_token(struct exchange *exchange)
{
    struct session *session = &exchange->session;
    const struct services *services = exchange->session.services;
    struct text offered = http_header(&exchange->request, "Authorization");
    session_revoke(session);
    exchange->has_token = false;
    /* Any other scheme is meant for a proxy on the way. */
    if (!text_is(text_cut(&offered, ' '), "Bearer"))
        return true;
    const struct token *token = tokens_find(&services->tokens, text_trim(offered));
    if (token)
        session_admit(session, token);
    else
        respond_error(exchange, STATUS_UNAUTHORIZED,
                      services->tokens.count
                          ? "WRONGPASS invalid token"
                          : "WRONGPASS a token was sent, but this daemon has no token_file");
    exchange->has_token = token != NULL;
    return exchange->has_token;
}

bool guard_admit(struct exchange *exchange)
{
    return check_place(exchange) && check_token(exchange);
}

bool guard_admit_again(struct exchange *exchange)
{
    const struct session *session = &exchange->session;
    const struct blob *former = shared_ref(session->token_name);
    bool is_known = check_token(exchange);
    bool is_newly_confined =
        session->token_name &&
        !(former && text_equal(blob_text(former), blob_text(session->token_name)));
    shared_unref(former);
    if (!is_known)
        return false;
    if (!session->may_read)
        respond_refusal(exchange, TEXT("NOAUTH Authentication required."));
    else if (is_newly_confined)
        respond_refusal(exchange, TEXT("NOPERM the token has been confined meanwhile"));
    return session->may_read && !is_newly_confined;
}
