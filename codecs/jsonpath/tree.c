#include "codecs/jsonpath/tree.h"

#include "codecs/json/scan.h"

struct selector *segment_add(struct segment *segment, enum selector_kind kind)
{
    list_add(&segment->selectors, (struct selector){ .kind = kind, .step = 1 });
    return &segment->selectors.items[segment->selectors.count - 1];
}

bool segment_is_singular(const struct segment *segment)
{
    enum selector_kind kind = segment->selectors.items[0].kind;
    return !segment->descends && segment->selectors.count == 1 &&
           (kind == SELECTOR_NAME || kind == SELECTOR_INDEX);
}

void segment_clear(struct segment *segment)
{
    list_each (selector, &segment->selectors) {
        buffer_clear(&selector->name);
        expression_free(selector->filter);
    }
    list_clear(&segment->selectors);
}

void path_query_add(struct path_query *query, struct segment segment)
{
    query->is_plural |= !segment_is_singular(&segment);
    list_add(&query->segments, segment);
}

void path_query_clear(struct path_query *query)
{
    list_each (segment, &query->segments)
        segment_clear(segment);
    list_clear(&query->segments);
}

struct expression *expression_new(enum expression_kind kind, struct expression *operand)
{
    struct expression *expression = xcalloc(1, sizeof *expression);
    expression->kind = kind;
    if (operand)
        list_add(&expression->operands, operand);
    return expression;
}

void expression_free(struct expression *expression)
{
    if (!expression)
        return;
    list_each (operand, &expression->operands)
        expression_free(*operand);
    list_clear(&expression->operands);
    path_query_clear(&expression->query);
    buffer_clear(&expression->literal);
    regex_free(expression->regex);
    free(expression);
}

struct regex *expression_compile_pattern(const struct expression *call, struct text value,
                                         struct error *error)
{
    if (!is_json_string(value))
        return NULL;
    struct buffer written = { 0 };
    struct buffer pattern = { 0 };
    struct regex *regex = NULL;
    json_unescape(&written, json_unquote(value));
    struct regex_options options = { .is_whole = call->kind == EXPRESSION_MATCH };
    if (iregexp_translate(&pattern, buffer_text(&written), options.is_whole))
        regex = regex_compile(buffer_text(&pattern), options, error);
    if (error->message && error->kind == ERROR_INVALID)
        error_clear(error);
    buffer_clear(&written);
    buffer_clear(&pattern);
    return regex;
}
