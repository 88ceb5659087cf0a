/* One HTTP request, gathered from http-parser as its bytes arrive. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/list.h"

#include <http_parser.h>

#define MAX_HEAD_BYTES (16 << 10)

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
    http_parser parser;
    enum http_progress progress;
    size_t max_body_bytes;
    struct buffer target;
    LIST(struct http_header) headers;
    bool is_in_value;
    bool has_head;
    struct buffer body;

    /* When refused. */
    enum http_status status;
    const char *complaint;
};

void http_request_init(struct http_request *request);
void http_request_clear(struct http_request *request);
/* Takes from `input` what belongs to this request. */
enum http_progress http_request_feed(struct http_request *request, struct text *input);

/* The first of that name, or none. */
struct text http_header(const struct http_request *request, const char *name);
size_t http_header_count(const struct http_request *request, const char *name);
/* Still percent-encoded. The query may be none. */
struct text http_path(const struct http_request *request);
struct text http_query(const struct http_request *request);

/* In a query, a plus is a space. A % that starts no escape stands for itself. */
void percent_decode(struct buffer *out, struct text text, bool is_query);
