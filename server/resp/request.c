#include "server/resp/request.h"

enum {
    MAX_ARGUMENTS = 1 << 20,
    MAX_INLINE_BYTES = 1 << 16,
    MAX_HEADER_BYTES = 24,
    ARGUMENTS_KEPT = 256,
    MAX_USUAL_DIGITS = 4,
};

static enum request_status malformed(struct request_parser *parser, const char *complaint)
{
    parser->complaint = complaint;
    return REQUEST_MALFORMED;
}

/* A line such as "$5\r\n". Moves `rest` past it. */
static enum request_status read_header(struct request_parser *parser, struct text *rest, char mark,
                                       int64_t *number)
{
    if (!rest->length)
        return REQUEST_INCOMPLETE;
    if (rest->data[0] != mark)
        return malformed(parser, "expected '$' before an argument");
    size_t end = 1;
    while (end < rest->length && end < MAX_HEADER_BYTES && rest->data[end] != '\r' &&
           rest->data[end] != '\n')
        end++;
    if (end < MAX_HEADER_BYTES &&
        (end == rest->length || (end + 1 == rest->length && rest->data[end] == '\r')))
        return REQUEST_INCOMPLETE;
    if (end == MAX_HEADER_BYTES || !text_starts_with(text_from(*rest, end), TEXT("\r\n")) ||
        !text_to_integer((struct text){ rest->data + 1, end - 1 }, number) ||
        *number < -(mark == '*'))
        return malformed(parser, mark == '*' ? "invalid multibulk length" : "invalid bulk length");
    *rest = text_from(*rest, end + 2);
    return REQUEST_READY;
}

static enum request_status read_argument(struct request_parser *parser, struct text input,
                                         size_t max_bytes)
{
    struct text rest = text_from(input, parser->length);
    int64_t length;
    enum request_status status = read_header(parser, &rest, '$', &length);
    if (status != REQUEST_READY)
        return status;
    size_t offset = input.length - rest.length;
    /* Refused as soon as it is announced, so that nothing of it has to be kept. */
    if ((uint64_t)length + offset + 2 > max_bytes)
        return REQUEST_TOO_LARGE;
    if (rest.length < (size_t)length + 2)
        return REQUEST_INCOMPLETE;
    if (rest.data[length] != '\r' || rest.data[length + 1] != '\n')
        return malformed(parser, "an argument is longer than its length says");
    list_add(&parser->offsets, offset);
    list_add(&parser->arguments, (struct text){ NULL, (size_t)length });
    parser->length = offset + (size_t)length + 2;
    return REQUEST_READY;
}

static enum request_status parse_array(struct request_parser *parser, struct text input,
                                       size_t max_bytes)
{
    enum request_status status = REQUEST_READY;
    if (!parser->length) {
        struct text rest = input;
        int64_t count;
        if ((status = read_header(parser, &rest, '*', &count)) != REQUEST_READY)
            return status;
        if (count > MAX_ARGUMENTS)
            return REQUEST_TOO_LARGE;
        parser->expected = count > 0 ? (size_t)count : 0;
        parser->length = input.length - rest.length;
    }
    while (status == REQUEST_READY && parser->arguments.count < parser->expected)
        status = read_argument(parser, input, max_bytes);
    for (size_t i = 0; status == REQUEST_READY && i < parser->arguments.count; i++)
        parser->arguments.items[i].data = input.data + parser->offsets.items[i];
    return status;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* `*at` is past a backslash, and before `end`. */
static char take_escape(char **at, const char *end)
{
    static const char letters[] = "nrtba";
    char c = *(*at)++;
    if (c == 'x' && end - *at >= 2 && ascii_hex_value((*at)[0]) >= 0 &&
        ascii_hex_value((*at)[1]) >= 0) {
        *at += 2;
        return (char)(ascii_hex_value((*at)[-2]) * 16 + ascii_hex_value((*at)[-1]));
    }
    const char *letter = c ? strchr(letters, c) : NULL;
    return (char)(letter ? "\n\r\t\b\a"[letter - letters] : c);
}

static bool take_word(char **at, const char *end, struct text *word)
{
    char *out = *at;
    char quote = (char)(**at == '"' || **at == '\'' ? *(*at)++ : '\0');
    word->data = out;
    while (*at < end && (quote ? **at != quote : !is_blank(**at))) {
        char c = *(*at)++;
        bool escapes = quote && c == '\\' && *at < end && (quote == '"' || **at == '\'');
        *out++ = (char)(escapes ? take_escape(at, end) : c);
    }
    word->length = (size_t)(out - word->data);
    return !quote || (*at < end && (++*at == end || is_blank(**at)));
}

/* A web page can make a browser post to any local port, with commands in the body. */
static bool looks_like_http(struct text line)
{
    line = text_trim(line);
    const char *space = text_find_last(line, ' ');
    struct text last = space ? text_between(space + 1, text_end(line)) : NO_TEXT;
    struct text first = text_cut(&line, ' ');
    return text_starts_with(last, TEXT("HTTP/")) || text_is(first, "POST") ||
           text_is(first, "Host:");
}

static enum request_status parse_inline(struct request_parser *parser, char *input, size_t length,
                                        size_t max_bytes)
{
    const char *end = memchr(input + parser->length, '\n', length - parser->length);
    parser->length = end ? (size_t)(end - input) + 1 : length;
    if (parser->length > MAX_INLINE_BYTES || parser->length > max_bytes)
        return REQUEST_TOO_LARGE;
    if (!end)
        return REQUEST_INCOMPLETE;
    if (looks_like_http(text_between(input, end)))
        return REQUEST_IS_HTTP;
    for (char *at = input; at < end;) {
        struct text word;
        if (is_blank(*at))
            at++;
        else if (take_word(&at, end, &word))
            list_add(&parser->arguments, word);
        else
            return malformed(parser, "unbalanced quotes in request");
    }
    return REQUEST_READY;
}

enum request_status request_parse(struct request_parser *parser, char *input, size_t length,
                                  size_t max_bytes)
{
    if (!length)
        return REQUEST_INCOMPLETE;
    return input[0] == '*' ? parse_array(parser, (struct text){ input, length }, max_bytes)
                           : parse_inline(parser, input, length, max_bytes);
}

static inline bool ends_line(const char *at)
{
    return memcmp(at, "\r\n", 2) == 0;
}

/* Returns what follows the line, or NULL. */
static inline const char *read_usual_header(const char *at, const char *end, char mark,
                                            size_t *number)
{
    if (end - at < 2 || *at != mark || !ascii_is_digit(at[1]))
        return NULL;
    const char *digits = ++at;
    size_t sum = 0;
    for (; at < end && ascii_is_digit(*at) && at - digits < MAX_USUAL_DIGITS; at++)
        sum = sum * 10 + (size_t)(*at - '0');
    *number = sum;
    return end - at >= 2 && ends_line(at) ? at + 2 : NULL;
}

size_t request_parse_whole(struct text input, struct text *arguments, size_t room, size_t *count)
{
    const char *end = text_end(input);
    size_t expected;
    const char *at = read_usual_header(input.data, end, '*', &expected);
    if (!at || !expected || expected > room)
        return 0;
    for (size_t i = 0; i < expected; i++) {
        size_t length;
        at = read_usual_header(at, end, '$', &length);
        if (!at || (size_t)(end - at) < length + 2 || !ends_line(at + length))
            return 0;
        arguments[i] = (struct text){ at, length };
        at += length + 2;
    }
    *count = expected;
    return (size_t)(at - input.data);
}

void request_parser_reset(struct request_parser *parser)
{
    if (parser->arguments.capacity > ARGUMENTS_KEPT)
        request_parser_clear(parser);
    parser->arguments.count = parser->offsets.count = 0;
    parser->length = parser->expected = 0;
}

void request_parser_clear(struct request_parser *parser)
{
    list_clear(&parser->arguments);
    list_clear(&parser->offsets);
}
