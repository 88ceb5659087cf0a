/* What a client sends. However it is cut into reads, it must mean the same, also to the quick
 * reader of whole requests. */
#include "server/resp/request.h"
#include "tests/fuzz/targets.h"

enum {
    MAX_REQUEST_BYTES = 512
};

static void describe_arguments(struct buffer *out, const struct text *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, " %zu:", arguments[i].length);
        buffer_add(out, arguments[i]);
    }
    buffer_add_char(out, '\n');
}

/* Returns the length of the request, or 0 if the quick reader leaves it to the parser. */
static size_t describe_whole(struct buffer *out, struct text input)
{
    struct text arguments[4];
    size_t count;
    input.length = input.length < MAX_REQUEST_BYTES ? input.length : MAX_REQUEST_BYTES;
    size_t length = request_parse_whole(input, arguments, COUNT_OF(arguments), &count);
    if (length)
        describe_arguments(out, arguments, count);
    return length;
}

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
            describe_arguments(out, parser.arguments.items, parser.arguments.count);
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
    describe(&trickled, input, 1);
    for (size_t length; (length = describe_whole(&whole, input));)
        input = text_from(input, length);
    describe(&whole, input, SIZE_MAX);
    REQUIRE(text_equal(buffer_text(&whole), buffer_text(&trickled)));
    buffer_clear(&whole);
    buffer_clear(&trickled);
}
