/* The loose dialect. Clients rely on all that it takes, oddities included, so it must not narrow.
 */
#include "codecs/json/write.h"
#include "codecs/jsonpath/parser.h"

enum {
    /* No value is so deep, so further segments change nothing and need not be kept. */
    MOST_SEGMENTS = 1 << 14,
    NEAR_THE_END = 256,
};

static void skip_spaces(struct path_parser *parser)
{
    while (parser_take(parser, " "))
        continue;
}

/* A NUL stops it too. */
static struct text take_until(struct path_parser *parser, const char *stops)
{
    const char *start = parser->rest.data;
    while (!strchr(stops, parser_peek(parser)))
        parser_skip(parser, 1);
    return text_between(start, parser->rest.data);
}

/* Whether the escapes that come next end in a \u that the path has no room for, as in ['\u']. Their
 * letters then stand for themselves. */
static bool is_cut_short(struct text rest)
{
    size_t at = 0;
    while (rest.length < NEAR_THE_END && at + 1 < rest.length && rest.data[at] == '\\' &&
           ascii_is_one_of(rest.data[at + 1], "bfnrtu"))
        at += rest.data[at + 1] == 'u' ? 6 : 2;
    return at > rest.length;
}

bool parse_loose_escape(struct path_parser *parser, struct buffer *out)
{
    if (!parser->rest.length ||
        (ascii_is_one_of(parser_peek(parser), "bfnrtu") &&
         !is_cut_short(text_between(parser->rest.data - 1, text_end(parser->rest)))))
        return false;
    buffer_add_char(out, parser_peek(parser));
    parser_skip(parser, 1);
    return true;
}

static bool read_bound(struct text *rest, int64_t *bound, bool *is_given)
{
    struct text digits = text_trim(text_cut(rest, ':'));
    *is_given = digits.length > 0;
    return !digits.length || text_to_integer(digits, bound);
}

static bool parse_numbers(struct path_parser *parser, struct segment *segment)
{
    const char *start = parser->rest.data;
    struct text numbers = text_trim(take_until(parser, ",]"));
    struct selector *selector =
        segment_add(segment, text_contains(numbers, TEXT(":")) ? SELECTOR_SLICE : SELECTOR_INDEX);
    bool is_filter = text_starts_with(numbers, TEXT("?"));
    bool has_step;
    bool ok = numbers.length && read_bound(&numbers, &selector->start, &selector->has_start) &&
              read_bound(&numbers, &selector->end, &selector->has_end) &&
              read_bound(&numbers, &selector->step, &has_step) && !numbers.data;
    /* So that adding it to a position cannot overflow. */
    selector->step = selector->step > INT32_MAX ? INT32_MAX : selector->step;
    parser->needs_standard = is_filter || selector->step < 1;
    if (parser->needs_standard)
        return parser_fail_at(parser, start, "%s needs a path that starts with $",
                              is_filter ? "a filter" : "a step below 1");
    return ok ||
           parser_fail_at(parser, start, "expected a name in quotes, a position, a slice or *");
}

static bool parse_selector(struct path_parser *parser, struct segment *segment)
{
    if (parser_is_at_string(parser))
        return parse_string(parser, &segment_add(segment, SELECTOR_NAME)->name);
    if (!parser_take(parser, "*"))
        return parse_numbers(parser, segment);
    segment_add(segment, SELECTOR_WILDCARD);
    return true;
}

static bool parse_brackets(struct path_parser *parser, struct segment *segment)
{
    do {
        skip_spaces(parser);
        if (!parse_selector(parser, segment))
            return false;
        skip_spaces(parser);
    } while (parser_take(parser, ","));
    return parser_take(parser, "]") || parser_expected(parser, "]");
}

static bool parse_segment(struct path_parser *parser, struct segment *segment)
{
    bool is_first = parser->rest.data == parser->whole.data;
    bool has_dot = parser_take(parser, ".");
    segment->descends = has_dot && parser_take(parser, ".");
    parser->path->descends |= segment->descends;
    if (parser_take(parser, "["))
        return parse_brackets(parser, segment);
    if (!has_dot && !is_first)
        return parser_expected(parser, "a dot, [ or the end of the path");
    struct text name = take_until(parser, ".[");
    if (!name.length)
        return parser_expected(parser, "a name or *");
    if (text_equal(name, TEXT("*")))
        segment_add(segment, SELECTOR_WILDCARD);
    else
        json_escape(&segment_add(segment, SELECTOR_NAME)->name, name);
    parser->path->has_blank_after_name |= ascii_is_one_of(text_end(name)[-1], PATH_BLANKS);
    return true;
}

bool parse_loose_path(struct path_parser *parser)
{
    struct path_query *query = &parser->path->query;
    if (text_equal(parser->rest, TEXT(".")) || parser_peek(parser) == '$')
        parser_skip(parser, 1);
    bool ok = true;
    while (ok && parser->rest.length) {
        struct segment segment = { 0 };
        ok = parse_segment(parser, &segment);
        segment.end = parser->whole.length - parser->rest.length;
        if (ok && query->segments.count < MOST_SEGMENTS)
            path_query_add(query, segment);
        else
            segment_clear(&segment);
    }
    return ok;
}
