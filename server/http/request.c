#include "server/http/request.h"

#include <http_parser.h>
#include <limits.h>

enum {
    MAX_HEADERS = 100
};

static const struct {
    enum http_method parsed;
    const char *name;
} methods[] = {
    [METHOD_GET] = { HTTP_GET, "GET" },          [METHOD_HEAD] = { HTTP_HEAD, "HEAD" },
    [METHOD_POST] = { HTTP_POST, "POST" },       [METHOD_PUT] = { HTTP_PUT, "PUT" },
    [METHOD_DELETE] = { HTTP_DELETE, "DELETE" },
};

const char *method_name(enum method method)
{
    return methods[method].name;
}

static int refuse(struct http_request *request, enum status status, const char *complaint)
{
    request->status = status;
    request->complaint = complaint;
    return -1;
}

static int on_url(http_parser *parser, const char *at, size_t length)
{
    buffer_add(&((struct http_request *)parser->data)->target, (struct text){ at, length });
    return 0;
}

static int on_header_field(http_parser *parser, const char *at, size_t length)
{
    struct http_request *request = parser->data;
    /* A trailer comes too late to be checked. */
    if (request->has_head)
        return 0;
    if (request->is_in_value || !request->headers.count) {
        if (request->headers.count == MAX_HEADERS)
            return refuse(request, STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE,
                          "ERR limit: too many headers");
        list_add(&request->headers, (struct http_header){ 0 });
    }
    request->is_in_value = false;
    buffer_add(&request->headers.items[request->headers.count - 1].name,
               (struct text){ at, length });
    return 0;
}

static int on_header_value(http_parser *parser, const char *at, size_t length)
{
    struct http_request *request = parser->data;
    request->is_in_value = true;
    if (!request->has_head && request->headers.count)
        buffer_add(&request->headers.items[request->headers.count - 1].value,
                   (struct text){ at, length });
    return 0;
}

static int pause_at(http_parser *parser, enum http_progress progress)
{
    ((struct http_request *)parser->data)->progress = progress;
    http_parser_pause(parser, 1);
    return 0;
}

static int on_headers_complete(http_parser *parser)
{
    ((struct http_request *)parser->data)->has_head = true;
    return pause_at(parser, HTTP_HAS_HEAD);
}

static int refuse_body(struct http_request *request)
{
    return refuse(request, STATUS_PAYLOAD_TOO_LARGE,
                  "ERR limit: the body is too large (limits.request_bytes)");
}

static int on_body(http_parser *parser, const char *at, size_t length)
{
    struct http_request *request = parser->data;
    if (request->body.length + length > request->max_body_bytes)
        return refuse_body(request);
    buffer_add(&request->body, (struct text){ at, length });
    return 0;
}

static int on_message_complete(http_parser *parser)
{
    return pause_at(parser, HTTP_COMPLETE);
}

void http_request_init(struct http_request *request)
{
    *request = (struct http_request){ .parser = xmalloc(sizeof *request->parser) };
    http_parser_set_max_header_size(MAX_HEAD_BYTES);
    http_parser_init(request->parser, HTTP_REQUEST);
}

void http_request_clear(struct http_request *request)
{
    list_each (header, &request->headers) {
        buffer_clear(&header->name);
        buffer_clear(&header->value);
    }
    list_clear(&request->headers);
    buffer_clear(&request->target);
    buffer_clear(&request->body);
    free(request->parser);
}

static bool announces_too_much(const struct http_request *request)
{
    return request->progress == HTTP_HAS_HEAD && request->parser->content_length != ULLONG_MAX &&
           request->parser->content_length > request->max_body_bytes;
}

bool http_request_awaits_body(const struct http_request *request)
{
    return (request->parser->flags & F_CHUNKED) ||
           request->parser->content_length <= request->max_body_bytes;
}

static void note_what_is_parsed(struct http_request *request)
{
    request->method = METHOD_OTHER;
    for (enum method method = METHOD_GET; method < COUNT_OF(methods); method++)
        if (methods[method].parsed == request->parser->method)
            request->method = method;
    request->is_http_1_1 = request->parser->http_minor > 0;
    request->keeps_alive =
        request->progress == HTTP_COMPLETE && http_should_keep_alive(request->parser);
}

enum http_progress http_request_feed(struct http_request *request, struct text *input)
{
    static const http_parser_settings settings = { .on_url = on_url,
                                                   .on_header_field = on_header_field,
                                                   .on_header_value = on_header_value,
                                                   .on_headers_complete = on_headers_complete,
                                                   .on_body = on_body,
                                                   .on_message_complete = on_message_complete };
    http_parser *parser = request->parser;
    if (announces_too_much(request)) {
        refuse_body(request);
        return request->progress = HTTP_REFUSED;
    }
    request->progress = HTTP_INCOMPLETE;
    /* To the parser, no bytes mean the end of the input. */
    if (!input->length)
        return HTTP_INCOMPLETE;
    parser->data = request;
    http_parser_pause(parser, 0);
    *input = text_from(*input, http_parser_execute(parser, &settings, input->data, input->length));
    note_what_is_parsed(request);
    enum http_errno fault = HTTP_PARSER_ERRNO(parser);
    if (fault == HPE_OK || fault == HPE_PAUSED)
        return request->progress;
    if (fault == HPE_HEADER_OVERFLOW)
        refuse(request, STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE,
               "ERR limit: the address and the headers are over 16 KiB");
    else if (!request->complaint)
        refuse(request, STATUS_BAD_REQUEST, "ERR this is not well-formed HTTP");
    return request->progress = HTTP_REFUSED;
}

struct text http_header(const struct http_request *request, const char *name)
{
    list_each (header, &request->headers)
        if (text_is(buffer_text(&header->name), name))
            return text_trim(buffer_text(&header->value));
    return NO_TEXT;
}

size_t http_header_count(const struct http_request *request, const char *name)
{
    size_t count = 0;
    list_each (header, &request->headers)
        count += text_is(buffer_text(&header->name), name);
    return count;
}

struct text http_authority(const struct http_request *request)
{
    struct text target = buffer_text(&request->target);
    struct text rest = text_cut(&target, '?');
    struct text scheme = text_cut(&rest, ':');
    if ((!text_is(scheme, "http") && !text_is(scheme, "https")) ||
        !text_starts_with(rest, TEXT("//")))
        return NO_TEXT;
    rest = text_from(rest, 2);
    return text_cut(&rest, '/');
}

struct text http_path(const struct http_request *request)
{
    struct text target = buffer_text(&request->target);
    struct text path = text_cut(&target, '?');
    struct text authority = http_authority(request);
    if (!authority.data)
        return path;
    return text_end(authority) == text_end(path)
               ? TEXT("/")
               : text_between(text_end(authority), text_end(path));
}

struct text http_query(const struct http_request *request)
{
    struct text target = buffer_text(&request->target);
    text_cut(&target, '?');
    return target;
}

void percent_decode(struct buffer *out, struct text text, bool is_query)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == '%' && i + 2 < text.length && ascii_hex_value(text.data[i + 1]) >= 0 &&
            ascii_hex_value(text.data[i + 2]) >= 0) {
            buffer_add_char(out, (char)(ascii_hex_value(text.data[i + 1]) * 16 +
                                        ascii_hex_value(text.data[i + 2])));
            i += 2;
        } else {
            buffer_add_char(out, (char)(c == '+' && is_query ? ' ' : c));
        }
    }
}
