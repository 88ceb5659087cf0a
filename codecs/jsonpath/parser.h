/* What the parts of the parser share. Each function that fails has set the error, and leaves what
 * it has built in the tree, to be freed with that. */
#pragma once

#include "codecs/jsonpath/tree.h"

#define PATH_BLANKS " \t\n\r"

struct path_parser {
    struct jsonpath *path;
    struct text whole;
    struct text rest;
    size_t nesting;
    bool is_lone_filter;
    struct error *error;
    const char *failed_at;
    bool needs_standard; /* The loose dialect failed at something that the RFC has. */
};

static inline bool parses_jayway(const struct path_parser *parser)
{
    return parser->path->dialect == JSONPATH_JAYWAY;
}

/* NUL at the end. */
static inline char parser_peek(const struct path_parser *parser)
{
    return (char)(parser->rest.length ? parser->rest.data[0] : '\0');
}

static inline void parser_skip(struct path_parser *parser, size_t count)
{
    parser->rest = text_from(parser->rest, count);
}

/* tokens.c. These three return false, and keep the first complaint. */
bool parser_fail_at(struct path_parser *parser, const char *at, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* For what the dialect has, and we do not. */
bool parser_lacks(struct path_parser *parser, const char *at, const char *complaint);
bool parser_expected(struct path_parser *parser, const char *what);

void parser_skip_blanks(struct path_parser *parser);
bool parser_take(struct path_parser *parser, const char *token);
/* With any blanks around it. It takes none if the token is not there. */
bool parser_take_spaced(struct path_parser *parser, const char *token);
/* The letters, digits and underscores that come next. */
struct text parser_peek_word(const struct path_parser *parser);
/* Counts one more level, which the caller counts off again. */
bool parser_go_deeper(struct path_parser *parser);

bool parser_is_at_string(const struct path_parser *parser);
bool parser_is_at_number(const struct path_parser *parser);
/* Adds its content as canonical JSON escapes it, without quotes. */
bool parse_string(struct path_parser *parser, struct buffer *out);
bool parse_integer(struct path_parser *parser, int64_t *out);
/* A string, number, true, false or null, as JSON. For Jayway also an array or object. */
bool parse_literal(struct path_parser *parser, struct buffer *out);

/* hints.c. The word or the marks that come next, which may be no operator, or empty. */
struct text parser_peek_operator(const struct path_parser *parser);
/* These two return false, with advice on what comes next. */
bool parser_refuse_operator(struct path_parser *parser);
bool parser_refuse_word(struct path_parser *parser);
/* Fails if what follows a query of the RFC was plainly meant as a part of it. */
bool parser_check_query_end(struct path_parser *parser, const struct path_query *query);

/* parse_loose.c */
bool parse_loose_path(struct path_parser *parser);
/* After a backslash: takes a character that stands for itself there, if one comes next. */
bool parse_loose_escape(struct path_parser *parser, struct buffer *out);

/* parse_query.c. The parser needs only its error, and afterwards tells where it failed. */
struct jsonpath *parser_run(struct path_parser *parser, struct text text,
                            enum jsonpath_dialect dialect);
/* From the $ or @. */
bool parse_query(struct path_parser *parser, struct path_query *query);
/* parse_filter.c: after the question mark. */
bool parse_filter(struct path_parser *parser, struct expression **out);
