/* The expressions of filters, and the rules for which may stand where. */
#include "codecs/json/scan.h"
#include "codecs/jsonpath/parser.h"
#include "codecs/jsonpath/relations.h"

static const struct function {
    const char *name;
    size_t argument_count;
    enum expression_kind kind;
    bool takes_nodes;
} functions[] = {
    { .name = "length", .kind = EXPRESSION_LENGTH, .argument_count = 1 },
    { .name = "count", .kind = EXPRESSION_COUNT, .argument_count = 1, .takes_nodes = true },
    { .name = "value", .kind = EXPRESSION_VALUE, .argument_count = 1, .takes_nodes = true },
    { .name = "match", .kind = EXPRESSION_MATCH, .argument_count = 2 },
    { .name = "search", .kind = EXPRESSION_SEARCH, .argument_count = 2 },
};

/* Valid until the next operand is added. */
static struct expression **add_operand(struct expression *expression)
{
    list_add(&expression->operands, NULL);
    return &expression->operands.items[expression->operands.count - 1];
}

static bool is_logical_function(const struct expression *expression)
{
    return expression->kind == EXPRESSION_MATCH || expression->kind == EXPRESSION_SEARCH;
}

static bool require_value(struct path_parser *parser, const char *at,
                          const struct expression *operand)
{
    if (is_logical_function(operand))
        return parser_fail_at(parser, at, "this function is a test, and has no value to compare");
    return operand->kind != EXPRESSION_QUERY || parses_jayway(parser) ||
           !operand->query.is_plural ||
           parser_fail_at(parser, at,
                          "this path can select many values, where one is needed; use only names "
                          "and positions, or put it in value()");
}

static bool parse_operand(struct path_parser *parser, struct expression **out);

static bool parse_value(struct path_parser *parser, struct expression **out)
{
    const char *start = parser->rest.data;
    return parse_operand(parser, out) && require_value(parser, start, *out);
}

static bool parse_argument(struct path_parser *parser, const struct function *function,
                           struct expression **out)
{
    if (function->takes_nodes && parser_peek(parser) != '@' && parser_peek(parser) != '$')
        return parser_expected(parser, "a path from @ or $");
    return function->takes_nodes ? parse_operand(parser, out) : parse_value(parser, out);
}

static bool compile_literal_pattern(struct path_parser *parser, const char *at,
                                    struct expression *call)
{
    struct error error = { 0 };
    struct text pattern = buffer_text(&call->operands.items[1]->literal);
    call->regex = expression_compile_pattern(call, pattern, &error);
    /* In a path, the RFC has it match nothing. A search would then look as if nothing passed. */
    if (parser->is_lone_filter && is_json_string(pattern) && !call->regex && !error.message)
        error_set(&error, "it is no I-Regexp (RFC 9485), which has no \\d, \\w, (?i), lazy repeats "
                          "or backward ranges");
    bool ok = !error.message ||
              parser_fail_at(parser, at, "this pattern cannot be used: %s", error.message);
    error_clear(&error);
    return ok;
}

static bool parse_call(struct path_parser *parser, struct text name, struct expression **out)
{
    const struct function *function = NULL;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_equal(name, text_of(functions[i].name)))
            function = &functions[i];
    if (!function)
        return parser_fail_at(parser, name.data,
                              "no such function; there are length, count, value, match and search");
    if (!parser_go_deeper(parser))
        return false;
    *out = expression_new(function->kind, NULL);
    parser_skip(parser, name.length + 1);
    parser_skip_blanks(parser);
    const char *last = NULL;
    for (size_t i = 0; i < function->argument_count; i++) {
        if (i && !parser_take_spaced(parser, ","))
            return parser_expected(parser, "a comma and a pattern");
        last = parser->rest.data;
        if (!parse_argument(parser, function, add_operand(*out)))
            return false;
    }
    parser->nesting--;
    return (parser_take_spaced(parser, ")") || parser_expected(parser, ")")) &&
           (!is_logical_function(*out) || compile_literal_pattern(parser, last, *out));
}

static bool parse_inner_query(struct path_parser *parser, struct expression **out)
{
    *out = expression_new(EXPRESSION_QUERY, NULL);
    if (!parse_query(parser, &(*out)->query))
        return false;
    if ((*out)->query.is_absolute)
        (*out)->query.number = parser->path->absolute_count++;
    if (!parses_jayway(parser) || parser_peek(parser) != '.')
        return true;
    *out = expression_new(EXPRESSION_LENGTH, *out);
    return parser_take(parser, ".length()") || parser_take(parser, ".size()") ||
           parser_lacks(parser, parser->rest.data,
                        "of Jayway's functions, only length() and size() are supported");
}

static bool parse_operand(struct path_parser *parser, struct expression **out)
{
    if (parser_peek(parser) == '@' || parser_peek(parser) == '$')
        return parse_inner_query(parser, out);
    struct text word = parser_peek_word(parser);
    if (word.length && !parses_jayway(parser) && !text_is(word, "not") &&
        text_starts_with(text_from(parser->rest, word.length), TEXT("(")))
        return parse_call(parser, word, out);
    *out = expression_new(EXPRESSION_LITERAL, NULL);
    return parse_literal(parser, &(*out)->literal);
}

/* /pattern/flags */
static bool parse_java_pattern(struct path_parser *parser, struct expression *match)
{
    if (!parser_take(parser, "/"))
        return parser_expected(parser, "a pattern between slashes, as in /Ore_.+/");
    const char *start = parser->rest.data;
    while (parser->rest.length && parser_peek(parser) != '/')
        parser_skip(parser, parser_peek(parser) == '\\' && parser->rest.length > 1 ? 2 : 1);
    struct text pattern = text_between(start, parser->rest.data);
    if (!parser_take(parser, "/"))
        return parser_fail_at(parser, start - 1, "this pattern has no closing slash");
    struct regex_options options = { .is_whole = true };
    for (char flag; ascii_is_one_of(flag = parser_peek(parser), "imsxduU");) {
        options.ignores_case |= flag == 'i';
        options.is_multiline |= flag == 'm';
        options.dot_matches_all |= flag == 's';
        options.has_comments |= flag == 'x';
        parser_skip(parser, 1);
    }
    struct error error = { 0 };
    match->regex = regex_compile(pattern, options, &error);
    if (!match->regex)
        parser_fail_at(parser, start, "this pattern cannot be used: %s", error.message);
    error_clear(&error);
    return match->regex != NULL;
}

static bool is_link(struct text spelling)
{
    return text_equal(spelling, TEXT("&&")) || text_equal(spelling, TEXT("||"));
}

/* NULL if none comes next, and with an error too if something like one does. */
static const struct relation *take_relation(struct path_parser *parser)
{
    parser_skip_blanks(parser);
    struct text spelling = parser_peek_operator(parser);
    const struct relation *relation = relation_find(spelling, parser->path->dialect);
    if (relation)
        parser_skip(parser, spelling.length);
    else if (spelling.length && !is_link(spelling))
        parser_refuse_operator(parser);
    parser_skip_blanks(parser);
    return relation;
}

static bool require_test(struct path_parser *parser, const char *at, const struct expression *test)
{
    return test->kind == EXPRESSION_QUERY || is_logical_function(test) ||
           parser_fail_at(parser, at, "a value is no test; compare it with something");
}

static bool parse_comparison_or_test(struct path_parser *parser, struct expression **out)
{
    const char *start = parser->rest.data;
    if (!parse_operand(parser, out))
        return false;
    if (parses_jayway(parser) && parser_take_spaced(parser, "=~")) {
        *out = expression_new(EXPRESSION_JAVA_MATCH, *out);
        return parse_java_pattern(parser, *out);
    }
    const struct relation *relation = take_relation(parser);
    if (!relation)
        return !parser->error->message && require_test(parser, start, *out);
    if (!require_value(parser, start, *out))
        return false;
    *out = expression_new(EXPRESSION_RELATION, *out);
    (*out)->relation = relation;
    return parse_value(parser, add_operand(*out));
}

static bool parse_chain(struct path_parser *parser, enum expression_kind kind,
                        struct expression **out);

static bool parse_term(struct path_parser *parser, struct expression **out)
{
    bool is_negated = parser_take_spaced(parser, "!");
    if (is_negated) {
        *out = expression_new(EXPRESSION_NOT, NULL);
        out = add_operand(*out);
    }
    if (parser_take_spaced(parser, "(")) {
        if (!parser_go_deeper(parser) || !parse_chain(parser, EXPRESSION_OR, out))
            return false;
        parser->nesting--;
        return parser_take_spaced(parser, ")") || parser_expected(parser, "&&, || or )");
    }
    const char *start = parser->rest.data;
    if (is_negated && !parses_jayway(parser))
        return parse_operand(parser, out) && require_test(parser, start, *out);
    return parse_comparison_or_test(parser, out);
}

static bool check_term_end(struct path_parser *parser)
{
    parser_skip_blanks(parser);
    const char *at = parser->rest.data;
    if (take_relation(parser))
        parser_fail_at(parser, at,
                       "only a value can be compared; join comparisons with &&, and negate one as "
                       "in !(@.Id == 'Gem')");
    return !parser->error->message;
}

/* A chain is one expression, so that a long one is not deep. */
static bool parse_chain(struct path_parser *parser, enum expression_kind kind,
                        struct expression **out)
{
    *out = expression_new(kind, NULL);
    do {
        struct expression **link = add_operand(*out);
        if (!(kind == EXPRESSION_OR ? parse_chain(parser, EXPRESSION_AND, link)
                                    : parse_term(parser, link) && check_term_end(parser)))
            return false;
    } while (parser_take_spaced(parser, kind == EXPRESSION_OR ? "||" : "&&"));
    return true;
}

bool parse_filter(struct path_parser *parser, struct expression **out)
{
    parser_skip_blanks(parser);
    if (parses_jayway(parser) && parser_peek(parser) != '(')
        return parser_expected(parser, "parentheses around the filter, as in [?(@.Weight > 2)]");
    bool ok = parser_go_deeper(parser) && parse_chain(parser, EXPRESSION_OR, out);
    parser->nesting--;
    return ok;
}
