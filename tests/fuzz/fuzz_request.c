/* What a client sends. However it is cut into reads, it must mean the same. */
#include "server/resp/request.h"
#include "tests/fuzz/targets.h"

enum {
    MAX_REQUEST_BYTES = 512
};

static void describe(struct buffer *out, struct text input, size_t step)
{
    char *bytes = text_copy(input);
    struct request_parser parser = { 0 };
    enum request_status status = REQUEST_INCOMPLETE;
    for (size_t used = 0, arrived = 0; status == REQUEST_INCOMPLETE && arrived < input.length;) {
        arrived += step < input.length - arrived ? step : input.length - arrived;
        while ((status = request_parse(&parser, bytes + used, arrived - used, MAX_REQUEST_BYTES)) ==
               REQUEST_READY) {
            REQUIRE(parser.length && parser.length <= MAX_REQUEST_BYTES &&
                    used + parser.length <= arrived);
            list_each (argument, &parser.arguments) {
                buffer_format(out, " %zu:", argument->length);
                buffer_add(out, *argument);
            }
            buffer_add_char(out, '\n');
            used += parser.length;
            request_parser_reset(&parser);
        }
    }
    buffer_add_integer(out, status);
    request_parser_clear(&parser);
    free(bytes);
}

void fuzz_request(struct text input)
{
    struct buffer whole = { 0 };
    struct buffer trickled = { 0 };
    describe(&whole, input, SIZE_MAX);
    describe(&trickled, input, 1);
    REQUIRE(text_equal(buffer_text(&whole), buffer_text(&trickled)));
    buffer_clear(&whole);
    buffer_clear(&trickled);
}
