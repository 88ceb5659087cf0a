/* One HTTP request, gathered as its bytes arrive. Only request.c knows the parsing library. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/list.h"

#define MAX_HEAD_BYTES (16 << 10)

enum method {
    METHOD_OTHER,
    METHOD_GET,
    METHOD_HEAD,
    METHOD_POST,
    METHOD_PUT,
    METHOD_DELETE,
};

const char *method_name(enum method method);

/* Those that are ever sent. */
enum status {
    STATUS_OK = 200,
    STATUS_PARTIAL_CONTENT = 206,
    STATUS_NOT_MODIFIED = 304,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_METHOD_NOT_ALLOWED = 405,
    STATUS_REQUEST_TIMEOUT = 408,
    STATUS_CONFLICT = 409,
    STATUS_PRECONDITION_FAILED = 412,
    STATUS_PAYLOAD_TOO_LARGE = 413,
    STATUS_RANGE_NOT_SATISFIABLE = 416,
    STATUS_UNPROCESSABLE_ENTITY = 422,
    STATUS_LOCKED = 423,
    STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE = 431,
    STATUS_SERVICE_UNAVAILABLE = 503,
};

struct http_header {
    struct buffer name;
    struct buffer value;
};

enum http_progress {
    HTTP_INCOMPLETE,
    HTTP_HAS_HEAD, /* Once, so that it can be refused before its body is read. */
    HTTP_COMPLETE,
    HTTP_REFUSED,
};

struct http_request {
    struct http_parser *parser;
    enum http_progress progress;
    size_t max_body_bytes;
    enum method method;
    bool is_http_1_1;
    bool keeps_alive;
    struct buffer target;
    LIST(struct http_header) headers;
    bool is_in_value;
    bool has_head;
    struct buffer body;

    /* When refused. */
    enum status status;
    const char *complaint;
};

void http_request_init(struct http_request *request);
void http_request_clear(struct http_request *request);
/* Takes from `input` what belongs to this request. */
enum http_progress http_request_feed(struct http_request *request, struct text *input);

/* Once it has its head: whether a body may follow, and is not announced as too large. */
bool http_request_awaits_body(const struct http_request *request);

/* The first of that name, or none. */
struct text http_header(const struct http_request *request, const char *name);
size_t http_header_count(const struct http_request *request, const char *name);
/* The host and port of a target that is a whole URL, as one sends it to a proxy. Otherwise none. */
struct text http_authority(const struct http_request *request);
/* Still percent-encoded. The query may be none. */
struct text http_path(const struct http_request *request);
struct text http_query(const struct http_request *request);

/* In a query, a plus is a space. A % that starts no escape stands for itself. */
void percent_decode(struct buffer *out, struct text text, bool is_query);
