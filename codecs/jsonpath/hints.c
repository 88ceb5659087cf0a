/* Complaints for what people write in a filter when they are used to SQL, Python or JavaScript. */
#include "codecs/jsonpath/parser.h"

static const struct {
    const char *spellings;
    const char *advice;
} operators[] = {
    { "= === eq is", "to test for equality, use ==" },
    { "<> !== ~= ne", "use !=" },
    { "=> ge", "use >=" },
    { "=< le", "use <=" },
    { "gt", "use >" },
    { "lt", "use <" },
    { "and &", "use &&" },
    { "or |", "use ||" },
    { "not", "use !, as in !(@.Id == 'Gem')" },
    { "=~ ~ like matches", "use a function, as in match(@.Id, 'Ore_.*')" },
    { "contains has",
      "use search(@.Id, 'Ore') for a string, or @.Tags[?@ == 'Rare'] for an array" },
    { "in", "join comparisons with ||, or write @.Tags[?@ == 'Rare']" },
    { "+ - * / %", "a filter has no arithmetic" },
};

static bool is_among(struct text word, const char *words)
{
    for (struct text rest = text_of(words); rest.data;) {
        struct text other = text_cut(&rest, ' ');
        size_t same = 0;
        while (same < word.length && same < other.length &&
               ascii_lower(word.data[same]) == other.data[same])
            same++;
        if (same == word.length && same == other.length)
            return true;
    }
    return false;
}

struct text parser_peek_operator(const struct path_parser *parser)
{
    struct text spelling = parser_peek_word(parser);
    const char *marks = ascii_is_one_of(parser_peek(parser), "&|") ? "&|" : "<>=!~";
    if (spelling.length)
        return spelling;
    while (spelling.length < parser->rest.length &&
           ascii_is_one_of(spelling.data[spelling.length], marks))
        spelling.length++;
    spelling.length += ascii_is_one_of(parser_peek(parser), "+-*/%");
    return spelling;
}

bool parser_refuse_operator(struct path_parser *parser)
{
    struct text spelling = parser_peek_operator(parser);
    const char *advice = "there are ==, !=, <, <=, >, >=, && and ||";
    for (size_t i = 0; i < COUNT_OF(operators) && !parses_jayway(parser); i++)
        advice = is_among(spelling, operators[i].spellings) ? operators[i].advice : advice;
    return parser_fail_at(parser, spelling.data, "\"%.*s\" is no operator; %s",
                          TEXT_SHOWN(spelling),
                          parses_jayway(parser) ? operators[0].advice : advice);
}

bool parser_refuse_word(struct path_parser *parser)
{
    struct text word = parser_peek_word(parser);
    if (is_among(word, "not"))
        return parser_refuse_operator(parser);
    if (is_among(word, "true false null none nil"))
        return parser_expected(parser, "true, false or null, in lower case");
    if (!word.length || (uint8_t)word.data[0] == 0xe2) /* As typographic quotes start. */
        return parser_expected(parser, "a path from @ or $, a string in ' or \" quotes, a number, "
                                       "true, false or null");
    return parser_fail_at(parser, word.data, "write @.%.*s for a member, or '%.*s' for a string",
                          TEXT_SHOWN(word), TEXT_SHOWN(word));
}

bool parser_check_query_end(struct path_parser *parser, const struct path_query *query)
{
    struct text word = parser_peek_word(parser);
    if (!query->segments.count && word.length)
        return parser_fail_at(parser, word.data, "a member needs a dot, as in %c.%.*s",
                              word.data[-1], TEXT_SHOWN(word));
    if (!query->segments.count || parser->rest.data[-1] == ']')
        return true;
    if (parser_peek(parser) == '(')
        return parser_fail_at(parser, parser->rest.data,
                              "a function goes around a path in a filter, as in length(@.Tags)");
    return !ascii_is_one_of(parser_peek(parser), "-$:#@") ||
           parser_fail_at(parser, parser->rest.data,
                          "a name with \"%c\" goes in brackets, as in ['a%cb']",
                          parser_peek(parser), parser_peek(parser));
}
