/* Evaluates the expressions of filters. A value is JSON, or none for the standard's Nothing. */
#include "codecs/json/write.h"
#include "codecs/jsonpath/relations.h"
#include "codecs/jsonpath/selection.h"

enum {
    STEPS_PER_TEST = 16,
    STEPS_PER_MATCH = 128,
    /* A short pattern with repeats can compile to the most that PCRE2 allows. */
    STEPS_PER_COMPILING = 1 << 14,
};

static struct text write_count(struct buffer *room, int64_t count)
{
    if (count < 0)
        return NO_TEXT;
    room->length = 0;
    buffer_add_integer(room, count);
    return buffer_text(room);
}

static struct text write_array(struct selection *selection, const text_list *nodes,
                               struct buffer *room)
{
    buffer_add_char(room, '[');
    for (size_t i = 0; i < nodes->count && selection_spend(selection, 4 * nodes->items[i].length);
         i++)
        json_put_json(room, NULL, nodes->items[i]);
    buffer_add_char(room, ']');
    return buffer_text(room);
}

/* `room` is empty, and may come to hold the value. */
static struct text evaluate(struct selection *selection, const struct expression *expression,
                            struct text current, struct buffer *room)
{
    if (expression->kind == EXPRESSION_LITERAL)
        return buffer_text(&expression->literal);
    if (expression->kind == EXPRESSION_LENGTH) {
        struct text value = evaluate(selection, expression->operands.items[0], current, room);
        bool can_read = selection_spend(selection, value.length);
        return write_count(room, can_read ? jsonpath_length(value) : -1);
    }
    bool is_query = expression->kind == EXPRESSION_QUERY;
    const struct path_query *query =
        &(is_query ? expression : expression->operands.items[0])->query;
    bool is_counted = expression->kind == EXPRESSION_COUNT;
    /* For Jayway, what many nodes come to is an array of them. */
    if (!is_counted && !(query->is_plural && selection->path->dialect == JSONPATH_JAYWAY))
        return selection_value(selection, query, current);
    text_list found = { 0 };
    const text_list *nodes = selection_query(selection, query, current, &found);
    struct text value =
        is_counted ? write_count(room, (int64_t)nodes->count) : write_array(selection, nodes, room);
    list_clear(&found);
    return value;
}

static bool string_matches(struct selection *selection, const struct regex *regex,
                           struct text escaped)
{
    if (!selection_spend(selection, STEPS_PER_MATCH + escaped.length))
        return false;
    struct buffer subject = { 0 };
    bool matches = regex_matches(regex, jsonpath_unescaped(escaped, &subject), &selection->steps);
    buffer_clear(&subject);
    return matches;
}

/* A string that is no literal is a part of the root, and so lasts. */
static const struct regex *find_regex(struct selection *selection, const struct expression *call,
                                      struct text pattern)
{
    if (call->operands.items[1]->kind == EXPRESSION_LITERAL || !is_json_string(pattern))
        return call->regex;
    if (!selection_spend(selection, pattern.length))
        return NULL;
    if (call->kind != selection->pattern_kind || !text_equal(pattern, selection->pattern)) {
        struct error error = { 0 };
        regex_free(selection->regex);
        selection->regex = expression_compile_pattern(call, pattern, &error);
        selection->pattern = pattern;
        selection->pattern_kind = call->kind;
        selection_spend(selection, STEPS_PER_COMPILING + 16 * pattern.length);
        if (error.message) {
            error_set(&selection->error, "the pattern %.*s cannot be used: %s", TEXT_SHOWN(pattern),
                      error.message);
            selection->steps = -1;
        }
        error_clear(&error);
    }
    return selection->regex;
}

/* Jayway tries each element of an array, takes a number or boolean as its text, and all else as
 * an empty string. */
static bool matches_as_jayway(struct selection *selection, const struct regex *regex,
                              struct text value)
{
    for (struct json_cursor one = json_enter_one_or_many(value.data ? value : TEXT("null"));
         selection->steps >= 0 && json_step(&one);) {
        bool has_no_text =
            is_json_object(one.value) || is_json_array(one.value) || is_json_null(one.value);
        selection_spend(selection, one.value.length);
        if (string_matches(selection, regex,
                           is_json_string(one.value) ? json_unquote(one.value)
                           : has_no_text             ? TEXT("")
                                                     : one.value))
            return true;
    }
    return false;
}

static bool test_values(struct selection *selection, const struct expression *test,
                        struct text current)
{
    struct buffer rooms[2] = { 0 };
    struct text values[2] = { 0 };
    for (size_t i = 0; i < test->operands.count && i < COUNT_OF(values); i++)
        values[i] = evaluate(selection, test->operands.items[i], current, &rooms[i]);
    bool holds;
    if (test->kind == EXPRESSION_RELATION) {
        holds = relation_holds(test->relation, (struct comparison){ .left = values[0],
                                                                    .right = values[1],
                                                                    .steps = &selection->steps });
    } else if (test->kind == EXPRESSION_JAVA_MATCH) {
        holds = matches_as_jayway(selection, test->regex, values[0]);
    } else {
        const struct regex *regex =
            is_json_string(values[0]) ? find_regex(selection, test, values[1]) : NULL;
        holds = regex && string_matches(selection, regex, json_unquote(values[0]));
    }
    buffer_clear(&rooms[0]);
    buffer_clear(&rooms[1]);
    return holds;
}

bool selection_test(struct selection *selection, const struct expression *test, struct text current)
{
    if (!selection_spend(selection, STEPS_PER_TEST))
        return false;
    if (test->kind == EXPRESSION_NOT)
        return !selection_test(selection, test->operands.items[0], current);
    if (test->kind == EXPRESSION_OR || test->kind == EXPRESSION_AND) {
        bool decisive = test->kind == EXPRESSION_OR;
        list_each (operand, &test->operands)
            if (selection_test(selection, *operand, current) == decisive)
                return decisive;
        return !decisive;
    }
    if (test->kind != EXPRESSION_QUERY)
        return test_values(selection, test, current);
    if (!test->query.is_plural)
        return selection_value(selection, &test->query, current).data != NULL;
    text_list found = { 0 };
    bool exists = selection_query(selection, &test->query, current, &found)->count > 0;
    list_clear(&found);
    return exists;
}
