#include "server/http/response.h"

#include "codecs/base/hash.h"
#include "server/http/translate.h"
#include "server/net/reply.h"

#include <stdio.h>
#include <time.h>

#define JSON_TYPE "application/json"
#define INERT_POLICY "sandbox; default-src 'none'; frame-ancestors 'none'"

bool response_keeps_alive(const struct exchange *exchange)
{
    return exchange->request.progress == HTTP_COMPLETE &&
           http_should_keep_alive(&exchange->request.parser);
}

static bool is_read(const struct exchange *exchange)
{
    return exchange->request.parser.method == HTTP_GET ||
           exchange->request.parser.method == HTTP_HEAD;
}

static bool client_has(const struct exchange *exchange, const char *etag)
{
    for (struct text rest = http_header(&exchange->request, "If-None-Match"); rest.data;) {
        struct text tag = text_trim(text_cut(&rest, ','));
        if (text_is(tag, "*"))
            return true;
        text_cut(&tag, '"');
        if (tag.data && text_equal(text_cut(&tag, '"'), text_of(etag)))
            return true;
    }
    return false;
}

static void add_date(struct buffer *out)
{
    struct tm parts;
    gmtime_r(&(time_t){ time(NULL) }, &parts);
    out->length +=
        strftime(buffer_reserve(out, 64), 64, "Date: %a, %d %b %Y %H:%M:%S GMT\r\n", &parts);
}

bool respond_head(struct exchange *exchange, struct response response, size_t length)
{
    struct buffer *out = &exchange->client->output;
    bool is_known = response.etag && is_read(exchange) && client_has(exchange, response.etag);
    enum http_status status = is_known          ? HTTP_STATUS_NOT_MODIFIED
                              : response.status ? response.status
                                                : HTTP_STATUS_OK;
    buffer_format(out, "HTTP/1.1 %d %s\r\n", status, http_status_str(status));
    add_date(out);
    if (!is_known)
        buffer_format(out, "Content-Type: %s\r\n%s", response.type,
                      response.headers ? response.headers : "");
    if (!is_known && length != SIZE_MAX)
        buffer_format(out, "Content-Length: %zu\r\n", length);
    if (response.etag)
        buffer_format(out, "ETag: \"%s\"\r\n", response.etag);
    if (status == HTTP_STATUS_UNAUTHORIZED)
        buffer_add_string(out, "WWW-Authenticate: Bearer realm=\"assetd\"\r\n");
    buffer_format(
        out,
        "Connection: %s\r\nCache-Control: private, no-cache\r\nX-Content-Type-Options: nosniff\r\n"
        "Cross-Origin-Resource-Policy: same-origin\r\nContent-Security-Policy: %s\r\n\r\n",
        length != SIZE_MAX && response_keeps_alive(exchange) ? "keep-alive" : "close",
        response.policy ? response.policy : INERT_POLICY);
    return !is_known && exchange->request.parser.method != HTTP_HEAD;
}

void respond(struct exchange *exchange, struct response response, struct text body)
{
    if (respond_head(exchange, response, body.length))
        buffer_add(&exchange->client->output, body);
}

void respond_cacheable(struct exchange *exchange, struct response response, struct text body)
{
    char etag[40];
    snprintf(etag, sizeof etag, "%zx-%016llx", body.length,
             (unsigned long long)hash_fnv(HASH_FNV_START, body));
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

void respond_error(struct exchange *exchange, enum http_status status, const char *format, ...)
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
        enum http_status status;
    } kinds[] = {
        { "NOAUTH", HTTP_STATUS_UNAUTHORIZED },
        { "NOPERM", HTTP_STATUS_FORBIDDEN },
        { "READONLY", HTTP_STATUS_FORBIDDEN },
        { "GONE", HTTP_STATUS_NOT_FOUND },
        { "STALE", HTTP_STATUS_NOT_FOUND },
        { "NOPATH", HTTP_STATUS_NOT_FOUND },
        { "ERR unknown", HTTP_STATUS_NOT_FOUND },
        { "CONFLICT", HTTP_STATUS_CONFLICT },
        { "BUSY", HTTP_STATUS_CONFLICT },
        { "LOCKED", HTTP_STATUS_LOCKED },
        { "INVALID", HTTP_STATUS_UNPROCESSABLE_ENTITY },
        { "FAILED", HTTP_STATUS_UNPROCESSABLE_ENTITY },
        { "ERR the reload was not", HTTP_STATUS_SERVICE_UNAVAILABLE },
        { "ERR the daemon is stopping", HTTP_STATUS_SERVICE_UNAVAILABLE },
        { "", HTTP_STATUS_BAD_REQUEST },
    };
    size_t kind = 0;
    while (!text_starts_with(error, text_of(kinds[kind].start)))
        kind++;
    respond_error_with(exchange, (struct response){ kinds[kind].status }, error);
}

static void respond_with_item(struct exchange *exchange, struct reply_item item, struct text *rest)
{
    struct response response = { .type = item.mark == BYTES_MARK ? OCTET_STREAM : JSON_TYPE };
    struct buffer json = { 0 };
    if (item.mark != BYTES_MARK && item.mark != JSON_MARK) {
        translate_write(&json, item, rest);
        item.text = buffer_text(&json);
    }
    (is_read(exchange) && item.mark != BYTES_MARK ? respond_cacheable : respond)(exchange, response,
                                                                                 item.text);
    buffer_clear(&json);
}

void respond_with_reply(struct exchange *exchange)
{
    struct text rest = buffer_text(&exchange->replies);
    struct reply_item item = translate_take(&rest);
    while (item.mark == '+' && rest.length)
        item = translate_take(&rest);
    if (item.mark == '-')
        respond_refusal(exchange, item.text);
    else
        respond_with_item(exchange, item, &rest);
}

void respond_with_reply_or_404(struct exchange *exchange)
{
    if (text_starts_with(buffer_text(&exchange->replies), TEXT("_")))
        respond_error(exchange, HTTP_STATUS_NOT_FOUND, "GONE there is nothing at %.*s",
                      TEXT_SHOWN(http_path(&exchange->request)));
    else
        respond_with_reply(exchange);
}
