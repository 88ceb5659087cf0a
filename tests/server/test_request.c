#include "server/resp/request.h"
#include "tests/support/check.h"

/* Feeds one more byte each time, from a new copy, as a slow client and a growing buffer would. */
static enum request_status trickle(struct text input, struct buffer *seen)
{
    struct request_parser parser = { 0 };
    enum request_status status = REQUEST_INCOMPLETE;
    for (size_t length = 1; length <= input.length && status == REQUEST_INCOMPLETE; length++) {
        char *copy = xmalloc(length);
        memcpy(copy, input.data, length);
        status = request_parse(&parser, copy, length, 64);
        if (status == REQUEST_READY) {
            assert_int_equal(parser.length, length);
            list_each (argument, &parser.arguments)
                buffer_format(seen, "<%.*s>", TEXT_SHOWN(*argument));
        }
        free(copy);
    }
    request_parser_clear(&parser);
    return status;
}

TEST(requests_are_read_however_they_are_split)
{
    static const char *const cases[][2] = {
        { "*2\r\n$3\r\nGET\r\n$4\r\na\r\nb\r\n", "<GET><a\r\nb>" },
        { "*1\r\n$0\r\n\r\n", "<>" },
        { "*0\r\n", "" },
        { "  PING \t x\r\n", "<PING><x>" },
        { "GET \"a \\x41\\n\" 'it\\'s'\n", "<GET><a A\n><it's>" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer seen = { 0 };
        assert_int_equal(trickle(text_of(cases[i][0]), &seen), REQUEST_READY);
        assert_buffer(&seen, cases[i][1]);
    }
}

TEST(bad_requests_are_refused_at_once)
{
    static const struct {
        const char *input;
        enum request_status status;
    } cases[] = {
        { "*x\r\n", REQUEST_MALFORMED },
        { "*1\r\n:1\r\n", REQUEST_MALFORMED },
        { "*1\r\n$-1\r\n", REQUEST_MALFORMED },
        { "*1\r\n$1\r\nab\r\n", REQUEST_MALFORMED },
        { "*1\r\n$99999999999999999999999999", REQUEST_MALFORMED },
        { "GET \"a\n", REQUEST_MALFORMED },
        { "*1\r\n$9223372036854775807\r\n", REQUEST_TOO_LARGE },
        { "*99999999\r\n", REQUEST_TOO_LARGE },
        { "GET / HTTP/1.1\r\n", REQUEST_IS_HTTP },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (trickle(text_of(cases[i].input), NULL) != cases[i].status)
            fail_msg("%s", cases[i].input);
}

TEST(a_ready_request_never_reaches_outside_its_input)
{
    static const char pieces[] = "*$12\r\n\r\n \"'\\a-";
    uint64_t seed = 4;
    size_t ready = 0;
    for (int i = 0; i < 50000; i++) {
        size_t length = 1 + random_below(&seed, 16);
        char *input = xmalloc(length);
        for (size_t at = 0; at < length; at++)
            input[at] = pieces[random_below(&seed, sizeof pieces)];
        struct request_parser parser = { 0 };
        if (request_parse(&parser, input, length, 64) == REQUEST_READY) {
            ready++;
            assert_in_range(parser.length, 1, length);
            list_each (argument, &parser.arguments)
                assert_true(argument->data >= input &&
                            text_end(*argument) <= input + parser.length);
        }
        request_parser_clear(&parser);
        free(input);
    }
    assert_true(ready > 1000);
}

TEST(the_quick_reader_takes_only_what_the_parser_reads_alike)
{
    static const char pieces[] = "*$0123\r\n-+ a";
    uint64_t seed = 5;
    size_t taken = 0;
    for (int i = 0; i < 50000; i++) {
        char usual[] = "*2\r\n$1\r\na\r\n$02\r\n\r\n\r\n$0\r\n\r\n";
        usual[random_below(&seed, sizeof usual - 1)] = pieces[random_below(&seed, sizeof pieces)];
        size_t length = 1 + random_below(&seed, sizeof usual - 1);
        char *input = memcpy(xmalloc(length), usual, length);
        struct request_parser parser = { 0 };
        struct text arguments[2];
        size_t count;
        size_t whole = request_parse_whole((struct text){ input, length }, arguments,
                                           COUNT_OF(arguments), &count);
        if (whole) {
            taken++;
            assert_int_equal(request_parse(&parser, input, length, whole), REQUEST_READY);
            assert_int_equal(parser.length, whole);
            assert_int_equal(parser.arguments.count, count);
            assert_memory_equal(parser.arguments.items, arguments, count * sizeof *arguments);
        }
        request_parser_clear(&parser);
        free(input);
    }
    assert_true(taken > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_are_read_however_they_are_split),
        cmocka_unit_test(bad_requests_are_refused_at_once),
        cmocka_unit_test(a_ready_request_never_reaches_outside_its_input),
        cmocka_unit_test(the_quick_reader_takes_only_what_the_parser_reads_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
