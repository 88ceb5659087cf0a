/* Reads requests in the Redis protocol: arrays of bulk strings, or inline lines as typed into
 * telnet. It can be called again as more bytes arrive, and goes on where it stopped. */
#pragma once

#include "codecs/base/list.h"
#include "codecs/base/text.h"

enum request_status {
    REQUEST_READY,
    REQUEST_INCOMPLETE,
    REQUEST_MALFORMED,
    REQUEST_TOO_LARGE,
    REQUEST_IS_HTTP,
};

struct request_parser {
    /* When ready: parts of the input. There are none for an empty line. */
    LIST(struct text) arguments;
    size_t length;         /* Of what has been read of this request. */
    const char *complaint; /* When malformed. */

    LIST(size_t) offsets; /* Of the arguments, since the input may move between calls. */
    size_t expected;
};

/* `input` starts at the request, and inline arguments are unquoted in place. */
enum request_status request_parse(struct request_parser *parser, char *input, size_t length,
                                  size_t max_bytes);

/* The quick way, for a usual request that has arrived whole: an array of 1 to `room` arguments.
 * Returns its length. That is 0 for any other input, which is left to request_parse. */
size_t request_parse_whole(struct text input, struct text *arguments, size_t room, size_t *count);

/* What the arguments so far take besides their text. */
static inline size_t request_parser_bytes(const struct request_parser *parser)
{
    return parser->arguments.count *
           (sizeof *parser->arguments.items + sizeof *parser->offsets.items);
}

/* Makes ready for the next request. */
void request_parser_reset(struct request_parser *parser);
void request_parser_clear(struct request_parser *parser);
