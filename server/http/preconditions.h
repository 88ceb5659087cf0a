/* If-Match, If-None-Match and If-Range. Nothing here has a date, so HTTP says to ignore the headers
 * that give one. An `etag` is without its quotes, and NULL for a body that has none. */
#pragma once

#include "server/http/request.h"

/* For a read that would succeed: STATUS_OK to go on, or else the status to answer with. */
enum status precondition_status(const struct http_request *request, const char *etag);
/* Whether a Range is to be heeded. */
bool precondition_allows_range(const struct http_request *request, const char *etag);
