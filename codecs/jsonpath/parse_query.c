/* Segments and selectors. */
#include "codecs/json/write.h"
#include "codecs/jsonpath/parser.h"

static bool parse_index_or_slice(struct path_parser *parser, struct selector *selector)
{
    selector->has_start = parser_is_at_number(parser);
    if (selector->has_start && !parse_integer(parser, &selector->start))
        return false;
    if (!parser_take_spaced(parser, ":"))
        return selector->has_start ||
               parser_expected(parser, "a name in quotes, a position, a slice, * or a filter");
    selector->kind = SELECTOR_SLICE;
    selector->has_end = parser_is_at_number(parser);
    if (selector->has_end && !parse_integer(parser, &selector->end))
        return false;
    return !parser_take_spaced(parser, ":") || !parser_is_at_number(parser) ||
           parse_integer(parser, &selector->step);
}

static bool parse_selector(struct path_parser *parser, struct segment *segment)
{
    if (parser_is_at_string(parser))
        return parse_string(parser, &segment_add(segment, SELECTOR_NAME)->name);
    if (parser_take(parser, "?"))
        return parse_filter(parser, &segment_add(segment, SELECTOR_FILTER)->filter);
    if (!parser_take(parser, "*"))
        return parse_index_or_slice(parser, segment_add(segment, SELECTOR_INDEX));
    segment_add(segment, SELECTOR_WILDCARD);
    return true;
}

static bool parse_brackets(struct path_parser *parser, struct segment *segment)
{
    parser_skip(parser, 1);
    parser_skip_blanks(parser);
    do {
        if (!parse_selector(parser, segment))
            return false;
    } while (parser_take_spaced(parser, ","));
    parser_skip_blanks(parser);
    return parser_take(parser, "]") || parser_expected(parser, "]");
}

/* Jayway takes nearly any character in a name after a dot. */
static struct text peek_name(const struct path_parser *parser)
{
    if (!parses_jayway(parser))
        return ascii_is_digit(parser_peek(parser)) ? NO_TEXT : parser_peek_word(parser);
    const char *ends = parser->nesting ? ".[( \t\r\n)]<>=!~&|," : ".[( ";
    const char *at = parser->rest.data;
    while (at < text_end(parser->rest) && !strchr(ends, *at))
        at++;
    return text_between(parser->rest.data, at);
}

static bool parse_segment(struct path_parser *parser, struct segment *segment)
{
    segment->descends = parser_take(parser, "..");
    parser->path->descends |= segment->descends;
    bool has_one_dot = !segment->descends && parser_take(parser, ".");
    if (parser_peek(parser) == '[' && (!has_one_dot || parses_jayway(parser)))
        return parse_brackets(parser, segment);
    if (parser_take(parser, "*")) {
        segment_add(segment, SELECTOR_WILDCARD);
        return true;
    }
    struct text name = peek_name(parser);
    if (!name.length)
        return parser_expected(parser, "a name or *; other names go in brackets, as in ['a b']");
    json_escape(&segment_add(segment, SELECTOR_NAME)->name, name);
    parser_skip(parser, name.length);
    return true;
}

/* The .length() of Jayway, which is no segment. */
static bool is_at_function(struct path_parser parser)
{
    if (!parses_jayway(&parser) || !parser_take(&parser, "."))
        return false;
    parser_skip(&parser, parser_peek_word(&parser).length);
    return parser_peek(&parser) == '(';
}

bool parse_query(struct path_parser *parser, struct path_query *query)
{
    query->is_absolute = parser_peek(parser) == '$';
    parser_skip(parser, 1);
    for (;;) {
        struct text before = parser->rest;
        parser_skip_blanks(parser);
        if ((parser_peek(parser) != '.' && parser_peek(parser) != '[') || is_at_function(*parser)) {
            parser->rest = before;
            return parses_jayway(parser) || parser_check_query_end(parser, query);
        }
        struct segment segment = { 0 };
        if (!parse_segment(parser, &segment)) {
            segment_clear(&segment);
            return false;
        }
        segment.end = parser->whole.length - parser->rest.length;
        path_query_add(query, segment);
    }
}

static bool check_text(struct path_parser *parser)
{
    if (parser->whole.length > JSONPATH_MAX_BYTES)
        return parser_fail_at(parser, parser->whole.data + JSONPATH_MAX_BYTES,
                              "the %s is longer than %d bytes",
                              parser->is_lone_filter ? "filter" : "path", JSONPATH_MAX_BYTES);
    size_t valid = text_valid_utf8(parser->whole);
    return valid == parser->whole.length ||
           parser_fail_at(parser, parser->whole.data + valid, "this is not UTF-8");
}

static bool parse_whole_path(struct path_parser *parser)
{
    if (parser_peek(parser) != '$')
        return parser_expected(parser, "$");
    if (!parse_query(parser, &parser->path->query))
        return false;
    if (parses_jayway(parser))
        parser_skip_blanks(parser);
    if (is_at_function(*parser))
        return parser_fail_at(
            parser, parser->rest.data,
            "a function gives no part of the value, so it can only be in a filter");
    return !parser->rest.length || parser_expected(parser, "a dot, [ or the end of the path");
}

static bool parse_whole_filter(struct path_parser *parser)
{
    parser_take_spaced(parser, "?");
    if (!parse_filter(parser, &parser->path->filter))
        return false;
    parser_skip_blanks(parser);
    return !parser->rest.length || parser_expected(parser, "&&, || or the end of the filter");
}

static void jsonpath_clear(void *object)
{
    struct jsonpath *path = object;
    path_query_clear(&path->query);
    expression_free(path->filter);
}

struct jsonpath *parser_run(struct path_parser *parser, struct text text,
                            enum jsonpath_dialect dialect)
{
    parser->path = shared_new(sizeof *parser->path, jsonpath_clear);
    parser->path->dialect = dialect;
    parser->whole = parser->rest = text.data ? text : TEXT("");
    error_clear(parser->error);
    if (dialect == JSONPATH_LOOSE
            ? parse_loose_path(parser)
            : check_text(parser) &&
                  (parser->is_lone_filter ? parse_whole_filter(parser) : parse_whole_path(parser)))
        return parser->path;
    shared_unref(parser->path);
    return NULL;
}

struct jsonpath *jsonpath_compile(struct text text, enum jsonpath_dialect dialect,
                                  struct error *error)
{
    return parser_run(&(struct path_parser){ .error = error }, text, dialect);
}

struct jsonpath *jsonpath_compile_filter(struct text text, struct error *error)
{
    return parser_run(&(struct path_parser){ .is_lone_filter = true, .error = error }, text,
                      JSONPATH_RFC);
}
