#include "codecs/game/markup/tokens.h"

#include "codecs/game/decoder_report.h"

#define NO_BREAK_SPACE "\xc2\xa0"

enum {
    MAX_FAULTS = 100
};

void tokens_report(struct tokens *tokens, enum severity severity, struct position position,
                   const char *format, ...)
{
    const problem_list *problems = &tokens->document->problems;
    /* Warnings must not crowd out the error. */
    if (tokens->has_failed ||
        problems->count >= (severity == SEVERITY_ERROR ? MAX_FAULTS : MAX_FAULTS / 2))
        return;
    va_list arguments;
    va_start(arguments, format);
    char *message = xvformat(format, arguments);
    va_end(arguments);
    decoder_report(tokens->document, PROBLEM_UI_SYNTAX, position, "%s", message)->severity =
        severity;
    free(message);
}

static void stop(struct tokens *tokens)
{
    tokens->has_failed = true;
    tokens->token.kind = TOKEN_END;
    tokens->rest.length = 0;
}

void tokens_stop_at_limit(struct tokens *tokens, int limit, const char *unit)
{
    if (!tokens->has_failed)
        decoder_report(tokens->document, PROBLEM_LIMIT, tokens->token.position,
                       "this is over the limit of %d %s, so the file is not checked", limit, unit)
            ->severity = SEVERITY_WARNING;
    stop(tokens);
}

void tokens_fail(struct tokens *tokens, struct position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvformat(format, arguments);
    va_end(arguments);
    /* A lost quote turns all that follows inside out. */
    if (tokens->long_string.line)
        tokens_report(tokens, SEVERITY_ERROR, tokens->long_string,
                      "this string does not end on its line, and line %u then cannot be read; "
                      "add the closing \"",
                      position.line);
    else
        tokens_report(tokens, SEVERITY_ERROR, position, "%s", message);
    free(message);
    stop(tokens);
}

static char peek(const struct tokens *tokens, size_t offset)
{
    return (char)(offset < tokens->rest.length ? tokens->rest.data[offset] : 0);
}

static bool is_continuation(char c)
{
    return ((uint8_t)c & 0xc0) == 0x80;
}

static void advance(struct tokens *tokens, size_t count)
{
    for (; count && tokens->rest.length; count--) {
        char c = peek(tokens, 0);
        if (c == '\n' || (c == '\r' && peek(tokens, 1) != '\n'))
            tokens->position = (struct position){ tokens->position.line + 1, 1 };
        else
            tokens->position.column += !is_continuation(c);
        tokens->rest = text_from(tokens->rest, 1);
    }
}

static void skip_blanks(struct tokens *tokens)
{
    while (tokens->rest.length) {
        char c = peek(tokens, 0);
        if (c == ' ' || (c >= '\t' && c <= '\r')) {
            advance(tokens, 1);
        } else if (text_starts_with(tokens->rest, TEXT(NO_BREAK_SPACE))) {
            tokens_report(tokens, SEVERITY_WARNING, tokens->position,
                          "the client may refuse this no-break space; type a plain one");
            while (text_starts_with(tokens->rest, TEXT(NO_BREAK_SPACE)))
                advance(tokens, strlen(NO_BREAK_SPACE));
        } else if (c == '/' && peek(tokens, 1) == '/') {
            for (uint32_t line = tokens->position.line;
                 tokens->rest.length && tokens->position.line == line;)
                advance(tokens, 1);
        } else if (c == '/' && peek(tokens, 1) == '*') {
            const char *end = text_find(text_from(tokens->rest, 2), TEXT("*/"));
            if (end)
                advance(tokens, (size_t)(end + 2 - tokens->rest.data));
            else
                tokens_fail(tokens, tokens->position, "this comment never ends; add */");
        } else {
            return;
        }
    }
}

static bool is_alphanumeric(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c);
}

/* Takes in what people put into names by mistake, so that it is one fault and reading goes on. */
static void read_name(struct tokens *tokens, enum token_kind kind)
{
    size_t start = kind != TOKEN_NAME;
    size_t end = start;
    char stray = 0;
    for (char c; (c = peek(tokens, end)); end++) {
        char next = peek(tokens, end + 1);
        if (c == '_' || (c == '-' && ascii_is_letter(next)) ||
            (c == '-' && ascii_is_digit(next) && (kind == TOKEN_HASH || kind == TOKEN_KEY)))
            stray = c;
        else if (!is_alphanumeric(c) && !(c == '.' && kind == TOKEN_KEY && is_alphanumeric(next)))
            break;
    }
    struct text written = { tokens->rest.data, end };
    tokens->token.kind = kind;
    tokens->token.text = text_from(written, start);
    if (end == start)
        tokens_fail(tokens, tokens->position, "a name must follow this %c at once%s",
                    peek(tokens, 0), kind == TOKEN_HASH ? "; a comment starts with //" : "");
    else if (end > MAX_NAME_BYTES)
        tokens_stop_at_limit(tokens, MAX_NAME_BYTES, "bytes in a name");
    else if (stray)
        tokens_report(tokens, SEVERITY_ERROR, tokens->position,
                      "the client reads only letters and digits in a name, so it stops at the "
                      "\"%c\" of %.*s; rename it",
                      stray, TEXT_SHOWN(written));
    advance(tokens, end);
}

static void read_number(struct tokens *tokens)
{
    size_t end = 0;
    while (ascii_is_digit(peek(tokens, end)))
        end++;
    if (!end)
        tokens_report(tokens, SEVERITY_WARNING, tokens->position,
                      "the client may refuse a number that starts with a dot; put a 0 before it");
    if (peek(tokens, end) == '.' && ascii_is_digit(peek(tokens, end + 1)))
        for (end++; ascii_is_digit(peek(tokens, end));)
            end++;
    struct text number = { tokens->rest.data, end };
    while (ascii_is_letter(peek(tokens, end)) || peek(tokens, end) == '%')
        end++;
    if (end > number.length)
        tokens_report(tokens, SEVERITY_ERROR, tokens->position, "a number has no unit; write %.*s",
                      TEXT_SHOWN(number));
    tokens->token.kind = TOKEN_NUMBER;
    tokens->token.text = number;
    advance(tokens, end);
}

static void read_string(struct tokens *tokens)
{
    struct position start = tokens->position;
    advance(tokens, 1);
    const char *first = tokens->rest.data;
    bool has_fault = false;
    while (tokens->rest.length && peek(tokens, 0) != '"') {
        bool is_escape = peek(tokens, 0) == '\\';
        if (is_escape && peek(tokens, 1) != '"' && peek(tokens, 1) != '\\' && !has_fault) {
            tokens_report(tokens, SEVERITY_ERROR, tokens->position,
                          "the only escapes in a string are \\\" and \\\\; for a line break, use a "
                          "translation or two labels");
            has_fault = true;
        }
        advance(tokens, is_escape ? 2 : 1);
    }
    tokens->token.kind = TOKEN_STRING;
    tokens->token.text = text_between(first, tokens->rest.data);
    if (!tokens->rest.length)
        tokens_fail(tokens, start, "this string never ends; add the closing \"");
    else if (tokens->position.line != start.line && !tokens->long_string.line)
        tokens->long_string = start;
    advance(tokens, 1);
}

/* Any other character is a sign too, for the parser to refuse. */
static void read_sign(struct tokens *tokens)
{
    static const char *const long_signs[] = { "...", "==", "!=", "<=", ">=", "&&", "||" };
    size_t length = 1;
    while (length < 4 && is_continuation(peek(tokens, length)))
        length++;
    for (size_t i = 0; i < COUNT_OF(long_signs); i++)
        if (text_starts_with(tokens->rest, text_of(long_signs[i])))
            length = strlen(long_signs[i]);
    tokens->token.kind = TOKEN_SIGN;
    advance(tokens, length);
}

struct token tokens_take(struct tokens *tokens)
{
    struct token taken = tokens->token;
    tokens->last_end = tokens->position;
    skip_blanks(tokens);
    const char *start = tokens->rest.data;
    tokens->token = (struct token){ .kind = TOKEN_END, .position = tokens->position };
    char c = peek(tokens, 0);
    if (ascii_is_letter(c) || c == '_')
        read_name(tokens, TOKEN_NAME);
    else if (c == '#' || c == '@')
        read_name(tokens, c == '#' ? TOKEN_HASH : TOKEN_AT);
    else if (c == '$' || c == '%')
        read_name(tokens, c == '$' ? TOKEN_DOLLAR : TOKEN_KEY);
    else if (ascii_is_digit(c) || (c == '.' && ascii_is_digit(peek(tokens, 1))))
        read_number(tokens);
    else if (c == '"')
        read_string(tokens);
    else if (tokens->rest.length)
        read_sign(tokens);
    tokens->token.written = text_between(start, tokens->rest.data);
    return taken;
}

void tokens_start(struct tokens *tokens, struct document *document, struct text text)
{
    *tokens = (struct tokens){ .document = document, .rest = text, .position = { 1, 1 } };
    tokens_take(tokens);
}

bool tokens_at(const struct tokens *tokens, const char *sign)
{
    return tokens->token.kind == TOKEN_SIGN && text_equal(tokens->token.written, text_of(sign));
}

bool tokens_accept(struct tokens *tokens, const char *sign)
{
    bool is_there = tokens_at(tokens, sign);
    if (is_there)
        tokens_take(tokens);
    return is_there;
}
