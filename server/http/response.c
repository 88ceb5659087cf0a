#include "server/http/response.h"

#include "codecs/base/hash.h"
#include "server/commands/handlers.h"
#include "server/http/preconditions.h"
#include "server/http/translate.h"
#include "server/net/reply.h"
#include "server/os/clock.h"

#include <stdio.h>

#define JSON_TYPE "application/json"
#define INERT_POLICY "sandbox; default-src 'none'; frame-ancestors 'none'"

static const char *reason_of(enum status status)
{
    static const char *const reasons[] = {
        [STATUS_OK] = "OK",
        [STATUS_PARTIAL_CONTENT] = "Partial Content",
        [STATUS_NOT_MODIFIED] = "Not Modified",
        [STATUS_BAD_REQUEST] = "Bad Request",
        [STATUS_UNAUTHORIZED] = "Unauthorized",
        [STATUS_FORBIDDEN] = "Forbidden",
        [STATUS_NOT_FOUND] = "Not Found",
        [STATUS_METHOD_NOT_ALLOWED] = "Method Not Allowed",
        [STATUS_REQUEST_TIMEOUT] = "Request Timeout",
        [STATUS_CONFLICT] = "Conflict",
        [STATUS_PRECONDITION_FAILED] = "Precondition Failed",
        [STATUS_PAYLOAD_TOO_LARGE] = "Payload Too Large",
        [STATUS_RANGE_NOT_SATISFIABLE] = "Range Not Satisfiable",
        [STATUS_UNPROCESSABLE_ENTITY] = "Unprocessable Entity",
        [STATUS_LOCKED] = "Locked",
        [STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE] = "Request Header Fields Too Large",
        [STATUS_SERVICE_UNAVAILABLE] = "Service Unavailable",
    };
    return reasons[status];
}

static bool is_read(const struct exchange *exchange)
{
    return exchange->request.method == METHOD_GET || exchange->request.method == METHOD_HEAD;
}

bool respond_head(struct exchange *exchange, struct response response, size_t length)
{
    struct buffer *out = &exchange->client->output;
    enum status status = response.status ? response.status : STATUS_OK;
    enum status verdict = is_read(exchange) && status < STATUS_NOT_MODIFIED
                              ? precondition_status(&exchange->request, response.etag)
                              : STATUS_OK;
    if (verdict == STATUS_PRECONDITION_FAILED) {
        respond_error(exchange, verdict, "CONFLICT its ETag is not the one that If-Match gives");
        return false;
    }
    bool is_known = verdict == STATUS_NOT_MODIFIED;
    status = is_known ? verdict : status;
    buffer_format(out, "HTTP/1.1 %d %s\r\n", status, reason_of(status));
    clock_add_utc(out, "Date: %a, %d %b %Y %H:%M:%S GMT\r\n");
    if (!is_known)
        buffer_format(out, "Content-Type: %s\r\n%s", response.type,
                      response.headers ? response.headers : "");
    if (!is_known && length != SIZE_MAX)
        buffer_format(out, "Content-Length: %zu\r\n", length);
    if (response.etag)
        buffer_format(out, "ETag: \"%s\"\r\n", response.etag);
    if (status == STATUS_UNAUTHORIZED)
        buffer_add_string(out, "WWW-Authenticate: Bearer realm=\"assetd\"\r\n");
    buffer_format(
        out,
        "Connection: %s\r\nCache-Control: private, no-cache\r\nX-Content-Type-Options: nosniff\r\n"
        "Cross-Origin-Resource-Policy: same-origin\r\nContent-Security-Policy: %s\r\n\r\n",
        length != SIZE_MAX && exchange->request.keeps_alive ? "keep-alive" : "close",
        response.policy ? response.policy : INERT_POLICY);
    return !is_known && exchange->request.method != METHOD_HEAD;
}

void respond(struct exchange *exchange, struct response response, struct text body)
{
    if (respond_head(exchange, response, body.length))
        buffer_add(&exchange->client->output, body);
}

void respond_in_pieces(struct exchange *exchange, struct response response, struct text body)
{
    if (respond_head(exchange, response, body.length)) {
        exchange->stage = EXCHANGE_SENDING;
        exchange->unsent = body;
    }
}

static void write_etag(char etag[ETAG_BYTES], struct text body)
{
    snprintf(etag, ETAG_BYTES, "%zx-%016llx", body.length,
             (unsigned long long)hash_fnv(HASH_FNV_START, body));
}

void respond_cacheable(struct exchange *exchange, struct response response, struct text body)
{
    char etag[ETAG_BYTES];
    write_etag(etag, body);
    response.etag = etag;
    respond(exchange, response, body);
}

void respond_error_with(struct exchange *exchange, struct response response, struct text error)
{
    struct buffer json = { 0 };
    translate_error(&json, error);
    response.type = JSON_TYPE;
    respond(exchange, response, buffer_text(&json));
    buffer_clear(&json);
}

void respond_error(struct exchange *exchange, enum status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvformat(format, arguments);
    va_end(arguments);
    respond_error_with(exchange, (struct response){ status }, text_of(message));
    free(message);
}

void respond_refusal(struct exchange *exchange, struct text error)
{
    static const struct {
        const char *start;
        enum status status;
    } kinds[] = {
        { "NOAUTH", STATUS_UNAUTHORIZED },
        { "NOPERM", STATUS_FORBIDDEN },
        { "READONLY", STATUS_FORBIDDEN },
        { "GONE", STATUS_NOT_FOUND },
        { "STALE", STATUS_NOT_FOUND },
        { "NOPATH", STATUS_NOT_FOUND },
        { "ERR unknown", STATUS_NOT_FOUND },
        { "CONFLICT", STATUS_CONFLICT },
        { "EXPIRED", STATUS_CONFLICT },
        { "BUSY", STATUS_CONFLICT },
        { "LOCKED", STATUS_LOCKED },
        { "INVALID", STATUS_UNPROCESSABLE_ENTITY },
        { "FAILED", STATUS_UNPROCESSABLE_ENTITY },
        { "ERR the reload was not", STATUS_SERVICE_UNAVAILABLE },
        { "ERR the daemon is stopping", STATUS_SERVICE_UNAVAILABLE },
        { "ERR the change stays held", STATUS_SERVICE_UNAVAILABLE },
        { "ERR nothing was changed", STATUS_SERVICE_UNAVAILABLE },
        { "", STATUS_BAD_REQUEST },
    };
    size_t kind = 0;
    while (!text_starts_with(error, text_of(kinds[kind].start)))
        kind++;
    bool was_to_be_new = exchange->request.method == METHOD_PUT &&
                         text_starts_with(error, TEXT("CONFLICT")) &&
                         http_header_count(&exchange->request, "If-None-Match");
    /* Such an error starts with the file's path. */
    bool is_of_history = !*kinds[kind].start && text_contains(error, TEXT(" the history: ")) &&
                         !text_contains(error, TEXT(": limit: "));
    enum status status = was_to_be_new   ? STATUS_PRECONDITION_FAILED
                         : is_of_history ? STATUS_SERVICE_UNAVAILABLE
                                         : kinds[kind].status;
    respond_error_with(exchange, (struct response){ status }, error);
}

static void prepare_answer(struct exchange *exchange)
{
    struct answer *answer = &exchange->answer;
    struct text rest = buffer_text(&exchange->replies);
    struct reply_item item = translate_take(&rest);
    while (item.mark == '+' && rest.length)
        item = translate_take(&rest);
    answer->mark = item.mark;
    answer->body = item.text;
    if (item.mark != '-' && item.mark != BYTES_MARK && item.mark != JSON_MARK) {
        translate_write(&answer->json, item, &rest);
        answer->body = buffer_text(&answer->json);
    }
    if (is_read(exchange) && item.mark != BYTES_MARK)
        write_etag(answer->etag, answer->body);
}

static void send_answer(struct exchange *exchange)
{
    const struct answer *answer = &exchange->answer;
    struct response response = { .type = answer->mark == BYTES_MARK ? OCTET_STREAM : JSON_TYPE,
                                 .etag = *answer->etag ? answer->etag : NULL };
    if (answer->mark == '-')
        respond_refusal(exchange, answer->body);
    else if (answer->body.length > SLOW_BYTE_COUNT)
        respond_in_pieces(exchange, response, answer->body);
    else
        respond(exchange, response, answer->body);
}

void respond_with_reply(struct exchange *exchange)
{
    exchange_work(exchange, exchange->replies.length, prepare_answer, send_answer);
}

void respond_with_reply_or_404(struct exchange *exchange)
{
    if (text_starts_with(buffer_text(&exchange->replies), TEXT("_")))
        respond_error(exchange, STATUS_NOT_FOUND, "GONE there is nothing at %.*s",
                      TEXT_SHOWN(http_path(&exchange->request)));
    else
        respond_with_reply(exchange);
}
