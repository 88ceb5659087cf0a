/* The smallest parts of a path: blanks, words, strings and numbers. */
#include "codecs/json/write.h"
#include "codecs/jsonpath/parser.h"

/* Beyond this, a double cannot tell integers apart. */
#define LARGEST_INTEGER ((INT64_C(1) << 53) - 1)

bool parser_fail_at(struct path_parser *parser, const char *at, const char *format, ...)
{
    if (parser->error->message)
        return false;
    parser->failed_at = at;
    size_t character = 1;
    for (const char *byte = parser->whole.data; byte < at; byte++)
        character += (*byte & 0xc0) != 0x80;
    va_list arguments;
    va_start(arguments, format);
    char *complaint = xvformat(format, arguments);
    va_end(arguments);
    error_set_kind(parser->error, ERROR_INVALID, "at character %zu: %s", character, complaint);
    free(complaint);
    return false;
}

bool parser_lacks(struct path_parser *parser, const char *at, const char *complaint)
{
    parser_fail_at(parser, at, "%s", complaint);
    parser->error->kind = ERROR_OTHER;
    return false;
}

bool parser_expected(struct path_parser *parser, const char *what)
{
    return parser_fail_at(parser, parser->rest.data, "expected %s%s", what,
                          parser->rest.length      ? ""
                          : parser->is_lone_filter ? ", but the filter ends"
                                                   : ", but the path ends");
}

void parser_skip_blanks(struct path_parser *parser)
{
    while (ascii_is_one_of(parser_peek(parser), PATH_BLANKS))
        parser_skip(parser, 1);
}

bool parser_take(struct path_parser *parser, const char *token)
{
    bool is_there = text_starts_with(parser->rest, text_of(token));
    if (is_there)
        parser_skip(parser, strlen(token));
    return is_there;
}

bool parser_take_spaced(struct path_parser *parser, const char *token)
{
    struct text before = parser->rest;
    parser_skip_blanks(parser);
    if (!parser_take(parser, token)) {
        parser->rest = before;
        return false;
    }
    parser_skip_blanks(parser);
    return true;
}

struct text parser_peek_word(const struct path_parser *parser)
{
    const char *at = parser->rest.data;
    while (at < text_end(parser->rest) &&
           (ascii_is_letter(*at) || ascii_is_digit(*at) || *at == '_' || (uint8_t)*at >= 0x80))
        at++;
    return text_between(parser->rest.data, at);
}

bool parser_go_deeper(struct path_parser *parser)
{
    return ++parser->nesting <= JSONPATH_MAX_NESTING ||
           parser_fail_at(parser, parser->rest.data, "nested deeper than %d levels",
                          JSONPATH_MAX_NESTING);
}

bool parser_is_at_string(const struct path_parser *parser)
{
    return parser_peek(parser) == '\'' || parser_peek(parser) == '"';
}

bool parser_is_at_number(const struct path_parser *parser)
{
    return parser_peek(parser) == '-' || ascii_is_digit(parser_peek(parser));
}

static bool parse_code_unit(struct path_parser *parser, int32_t *unit)
{
    *unit = 0;
    for (int i = 0; i < 4; i++, parser_skip(parser, 1)) {
        int digit = ascii_hex_value(parser_peek(parser));
        if (digit < 0)
            return parser_expected(parser, "four hex digits after \\u");
        *unit = *unit * 16 + digit;
    }
    return true;
}

/* After the \u. */
static bool parse_code_point(struct path_parser *parser, struct buffer *out)
{
    const char *start = parser->rest.data - 2;
    int32_t point;
    int32_t low = 0;
    if (!parse_code_unit(parser, &point))
        return false;
    if (point >= 0xd800 && point < 0xe000) {
        if (point >= 0xdc00 || !parser_take(parser, "\\u") || !parse_code_unit(parser, &low) ||
            low < 0xdc00 || low >= 0xe000)
            return parser_fail_at(parser, start, "this is half of a surrogate pair");
        point = 0x10000 + (point - 0xd800) * 0x400 + (low - 0xdc00);
    }
    buffer_add_character(out, point);
    return true;
}

/* After the backslash. */
static bool parse_escape(struct path_parser *parser, char quote, struct buffer *out)
{
    static const char letters[] = "bfnrt/\\";
    static const char meanings[] = "\b\f\n\r\t/\\";
    if (parser->path->dialect == JSONPATH_LOOSE && parse_loose_escape(parser, out))
        return true;
    if (parser_take(parser, "u"))
        return parse_code_point(parser, out);
    char c = parser_peek(parser);
    const char *letter = strchr(letters, c);
    if (!c || (!letter && c != quote && !parses_jayway(parser)))
        return parser_expected(parser, "b, f, n, r, t, u, a slash, a backslash or the string's "
                                       "quote after a backslash");
    buffer_add_char(out, (char)(letter ? meanings[letter - letters] : c));
    parser_skip(parser, 1);
    return true;
}

bool parse_string(struct path_parser *parser, struct buffer *out)
{
    const char *start = parser->rest.data;
    struct buffer content = { 0 };
    bool ok = true;
    parser_skip(parser, 1);
    while (ok && parser->rest.length && parser_peek(parser) != *start) {
        char c = parser_peek(parser);
        parser_skip(parser, 1);
        if (c == '\\')
            ok = parse_escape(parser, *start, &content);
        else if ((uint8_t)c < ' ' && parser->path->dialect == JSONPATH_RFC)
            ok = parser_fail_at(parser, parser->rest.data - 1,
                                "a control character needs an escape");
        else
            buffer_add_char(&content, c);
    }
    ok = ok && (parser_take(parser, (char[]){ *start, '\0' }) ||
                parser_fail_at(parser, start, "this string has no closing quote"));
    json_escape(out, buffer_text(&content));
    buffer_clear(&content);
    return ok;
}

static bool parse_digits(struct path_parser *parser)
{
    if (!ascii_is_digit(parser_peek(parser)))
        return parser_expected(parser, "a digit");
    while (ascii_is_digit(parser_peek(parser)))
        parser_skip(parser, 1);
    return true;
}

static bool parse_whole_part(struct path_parser *parser)
{
    parser_take(parser, "-");
    const char *first = parser->rest.data;
    return parse_digits(parser) &&
           (*first != '0' || parser->rest.data == first + 1 || parses_jayway(parser) ||
            parser_fail_at(parser, first, "a number cannot start with 0"));
}

bool parse_integer(struct path_parser *parser, int64_t *out)
{
    const char *start = parser->rest.data;
    if (!parse_whole_part(parser))
        return false;
    struct text digits = text_between(start, parser->rest.data);
    if (text_equal(digits, TEXT("-0")))
        return parser_fail_at(parser, start, "-0 is no position; write 0");
    return (text_to_integer(digits, out) && *out <= LARGEST_INTEGER && *out >= -LARGEST_INTEGER) ||
           parser_fail_at(parser, start, "this integer is beyond 2^53 - 1");
}

static bool parse_number(struct path_parser *parser, struct buffer *out)
{
    const char *start = parser->rest.data;
    if (!parse_whole_part(parser) || (parser_take(parser, ".") && !parse_digits(parser)))
        return false;
    if (parser_take(parser, "e") || parser_take(parser, "E")) {
        if (!parser_take(parser, "-"))
            parser_take(parser, "+");
        if (!parse_digits(parser))
            return false;
    }
    buffer_add(out, text_between(start, parser->rest.data));
    return true;
}

static bool parse_name(struct path_parser *parser, struct buffer *out)
{
    if (!parser_is_at_string(parser))
        return parser_expected(parser, "a name in quotes");
    if (!parse_literal(parser, out))
        return false;
    buffer_add_char(out, ':');
    return parser_take_spaced(parser, ":") || parser_expected(parser, "a colon");
}

static bool parse_container(struct path_parser *parser, struct buffer *out)
{
    bool is_object = parser_peek(parser) == '{';
    const char *closing = is_object ? "}" : "]";
    if (!parser_go_deeper(parser))
        return false;
    buffer_add_char(out, parser_peek(parser));
    parser_skip(parser, 1);
    parser_skip_blanks(parser);
    for (bool is_first = true; !parser_take_spaced(parser, closing); is_first = false) {
        if (!is_first && !parser_take_spaced(parser, ","))
            return parser_expected(parser, is_object ? "a comma or }" : "a comma or ]");
        buffer_add_string(out, is_first ? "" : ",");
        if ((is_object && !parse_name(parser, out)) || !parse_literal(parser, out))
            return false;
    }
    buffer_add_string(out, closing);
    parser->nesting--;
    return true;
}

bool parse_literal(struct path_parser *parser, struct buffer *out)
{
    if (parser_is_at_number(parser))
        return parse_number(parser, out);
    if (parses_jayway(parser) && (parser_peek(parser) == '[' || parser_peek(parser) == '{'))
        return parse_container(parser, out);
    if (parser_is_at_string(parser)) {
        buffer_add_char(out, '"');
        bool ok = parse_string(parser, out);
        buffer_add_char(out, '"');
        return ok;
    }
    struct text word = parser_peek_word(parser);
    if (!text_equal(word, TEXT("true")) && !text_equal(word, TEXT("false")) &&
        !text_equal(word, TEXT("null")))
        return parser_refuse_word(parser);
    buffer_add(out, word);
    parser_skip(parser, word.length);
    return true;
}
