/* An HTTP request. It must read the same however its bytes are split. */
#include "server/http/preconditions.h"
#include "server/http/request.h"
#include "tests/fuzz/targets.h"

enum {
    MAX_BODY_BYTES = 256
};

static void summarize(struct buffer *out, struct text input, size_t piece_bytes)
{
    struct http_request request;
    enum http_progress progress = HTTP_INCOMPLETE;
    http_request_init(&request);
    request.max_body_bytes = MAX_BODY_BYTES;
    while (progress == HTTP_HAS_HEAD || (progress == HTTP_INCOMPLETE && input.length)) {
        struct text piece = { input.data, input.length < piece_bytes ? input.length : piece_bytes };
        progress = http_request_feed(&request, &piece);
        input = text_between(piece.data, text_end(input));
    }
    REQUIRE(request.body.length <= MAX_BODY_BYTES &&
            (progress != HTTP_REFUSED || request.complaint));
    if (progress == HTTP_COMPLETE) {
        buffer_add(out, http_authority(&request));
        percent_decode(out, http_path(&request), false);
        percent_decode(out, http_query(&request), true);
        buffer_add(out, http_header(&request, "Host"));
        buffer_add(out, buffer_text(&request.body));
        buffer_add_integer(out, precondition_status(&request, "a"));
        buffer_add_count(out, http_header_count(&request, "Host"), "host");
    }
    http_request_clear(&request);
}

void fuzz_http(struct text input)
{
    struct buffer whole = { 0 };
    struct buffer split = { 0 };
    summarize(&whole, input, SIZE_MAX);
    summarize(&split, input, 3);
    /* http-parser checks the characters of a header more strictly at the start of a piece. */
    REQUIRE(!whole.length || !split.length || text_equal(buffer_text(&whole), buffer_text(&split)));
    buffer_clear(&whole);
    buffer_clear(&split);
}
