/* Responses. No header is ever made of text from a pack or a client. */
#pragma once

#include "server/http/exchange.h"

#define OCTET_STREAM "application/octet-stream"

struct response {
    enum status status; /* 200 unless given. */
    const char *type;
    const char *etag;    /* Without its quotes. */
    const char *headers; /* More, each with its line end. */
    const char *policy;  /* Its Content-Security-Policy. Unless given, nothing in it can run. */
};

/* Writes the head, and returns whether the body is to follow. SIZE_MAX is a length that the end of
 * the connection will tell. A read whose precondition fails gets 304 or 412 instead. */
bool respond_head(struct exchange *exchange, struct response response, size_t length);
void respond(struct exchange *exchange, struct response response, struct text body);
/* For a body that lasts as long as the request, and may be large. */
void respond_in_pieces(struct exchange *exchange, struct response response, struct text body);
/* With an ETag made of the body. */
void respond_cacheable(struct exchange *exchange, struct response response, struct text body);
/* The message starts with its kind, as a reply's does. */
void respond_error(struct exchange *exchange, enum status status, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* The same, with the status that the kind implies, and any more headers. */
void respond_refusal(struct exchange *exchange, struct text error);
void respond_error_with(struct exchange *exchange, struct response response, struct text error);

/* To conclude an exchange. They skip the OK and QUEUED of a transaction. */
void respond_with_reply(struct exchange *exchange);
void respond_with_reply_or_404(struct exchange *exchange);
