/* A compiled path. A query is a list of segments, and a segment a list of selectors. The selector
 * of a filter has an expression, which may hold further queries. */
#pragma once

#include "codecs/jsonpath/jsonpath.h"
#include "codecs/jsonpath/regex.h"

enum selector_kind {
    SELECTOR_NAME,
    SELECTOR_WILDCARD,
    SELECTOR_INDEX,
    SELECTOR_SLICE,
    SELECTOR_FILTER,
};

struct selector {
    enum selector_kind kind;
    struct buffer name; /* Escaped, as canonical JSON has it. */
    int64_t start;      /* Or the index. */
    int64_t end;
    int64_t step;
    bool has_start;
    bool has_end;
    struct expression *filter;
};

struct segment {
    bool descends;
    LIST(struct selector) selectors;
    size_t end; /* In the path's text. */
};

struct path_query {
    LIST(struct segment) segments;
    bool is_absolute;
    bool is_plural; /* Unless every segment is singular, so that it selects at most one node. */
    size_t number;  /* Among the absolute queries in filters. */
};

enum expression_kind {
    EXPRESSION_OR,
    EXPRESSION_AND,
    EXPRESSION_NOT,
    EXPRESSION_RELATION,
    EXPRESSION_QUERY,
    EXPRESSION_LITERAL,
    EXPRESSION_LENGTH,
    EXPRESSION_COUNT,
    EXPRESSION_VALUE,
    EXPRESSION_MATCH,
    EXPRESSION_SEARCH,
    EXPRESSION_JAVA_MATCH, /* Jayway's =~ */
};

struct expression {
    enum expression_kind kind;
    LIST(struct expression *) operands;
    const struct relation *relation;
    struct path_query query;
    struct buffer literal; /* JSON, and canonical but for the spelling of numbers. */
    struct regex *regex;   /* If the pattern is a literal, and a good one. */
};

struct jsonpath {
    struct shared shared;
    enum jsonpath_dialect dialect;
    struct path_query query;
    struct expression *filter; /* Instead of the query, from jsonpath_compile_filter. */
    size_t absolute_count;
    bool descends;             /* Anywhere. */
    bool has_blank_after_name; /* Which the loose dialect has taken into the name. */
};

/* Valid until the next is added. */
struct selector *segment_add(struct segment *segment, enum selector_kind kind);
/* Whether it is one name or one index. */
bool segment_is_singular(const struct segment *segment);
void segment_clear(struct segment *segment);

/* Takes over a segment that has selectors. */
void path_query_add(struct path_query *query, struct segment segment);
void path_query_clear(struct path_query *query);

struct expression *expression_new(enum expression_kind kind, struct expression *operand);
void expression_free(struct expression *expression);

/* For match() or search(). NULL unless the value is a string that holds an I-Regexp, and with an
 * error too if that is beyond what PCRE2 can do. */
struct regex *expression_compile_pattern(const struct expression *call, struct text value,
                                         struct error *error);
