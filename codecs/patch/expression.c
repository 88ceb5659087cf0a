#include "codecs/patch/expression.h"

#include "codecs/base/buffer.h"

#include <math.h>

enum {
    MAX_DEPTH = 64
};

struct parser {
    struct text rest;
    struct variables variables;
    struct error *error;
    size_t depth;
};

static bool is_name_character(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || c == '_';
}

static struct text take_while(struct text *rest, bool (*belongs)(char))
{
    struct text run = { rest->data, 0 };
    while (run.length < rest->length && belongs(rest->data[run.length]))
        run.length++;
    *rest = text_from(*rest, run.length);
    return run;
}

bool expression_is_name(struct text text)
{
    return take_while(&text, is_name_character).length && !text.length;
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static bool take_at_once(struct parser *parser, char mark)
{
    bool is_next = parser->rest.length && parser->rest.data[0] == mark;
    parser->rest = text_from(parser->rest, is_next);
    return is_next;
}

static bool take(struct parser *parser, char mark)
{
    take_while(&parser->rest, is_space);
    return take_at_once(parser, mark);
}

static bool fail_expecting(struct parser *parser, const char *what)
{
    if (!parser->rest.length)
        return error_set(parser->error, "it ends where %s should be", what);
    return error_set(parser->error, "it has \"%.*s\" where %s should be", TEXT_SHOWN(parser->rest),
                     what);
}

static bool read_sum(struct parser *parser, double *value);

static bool read_variable(struct parser *parser, double *value)
{
    const char *start = parser->rest.data;
    bool is_named = take_while(&parser->rest, is_name_character).length;
    bool has_scope = is_named && take_at_once(parser, '.');
    if (!is_named || (has_scope && !take_while(&parser->rest, is_name_character).length))
        return fail_expecting(parser, "a variable's name");
    struct text written = text_between(start, parser->rest.data);
    struct buffer name = { 0 };
    buffer_add_string(&name, has_scope ? "" : GLOBAL_SCOPE ".");
    buffer_add(&name, written);
    const double *found = parser->variables.find(parser->variables.context, buffer_text(&name));
    buffer_clear(&name);
    if (!found)
        return error_set(parser->error, "no .vars file defines $%.*s", TEXT_SHOWN(written));
    *value = *found;
    return true;
}

static bool read_number(struct parser *parser, double *value)
{
    struct text start = parser->rest;
    size_t digits = take_while(&parser->rest, ascii_is_digit).length;
    if (take_at_once(parser, '.'))
        digits += take_while(&parser->rest, ascii_is_digit).length;
    if (!digits) {
        parser->rest = start;
        return fail_expecting(parser, "a number or a $variable");
    }
    char *number = text_copy(text_between(start.data, parser->rest.data));
    *value = strtod(number, NULL);
    free(number);
    return true;
}

static const struct function {
    const char *name;
    double (*of_one)(double);
    double (*fold[2])(double, double); /* Takes in the second argument, and then each other. */
    size_t arguments;                  /* Zero for one or more. */
} functions[] = {
    { "round", .of_one = nearbyint, .arguments = 1 },
    { "floor", .of_one = floor, .arguments = 1 },
    { "ceil", .of_one = ceil, .arguments = 1 },
    { "abs", .of_one = fabs, .arguments = 1 },
    { "int", .of_one = trunc, .arguments = 1 },
    { "min", .fold = { fmin, fmin } },
    { "max", .fold = { fmax, fmax } },
    { "clamp", .fold = { fmax, fmin }, .arguments = 3 },
};

static bool read_arguments(struct parser *parser, const struct function *function, double *value)
{
    size_t count = 1;
    if (!(take(parser, '(') || fail_expecting(parser, "(")) || !read_sum(parser, value))
        return false;
    for (double next = 0; take(parser, ','); count++) {
        if (!read_sum(parser, &next))
            return false;
        if (!function->of_one)
            *value = function->fold[count > 1](*value, next);
    }
    if (function->arguments && count != function->arguments)
        return error_set(parser->error, "%s takes %zu argument%s", function->name,
                         function->arguments, function->arguments == 1 ? "" : "s");
    if (function->of_one)
        *value = function->of_one(*value);
    return take(parser, ')') || fail_expecting(parser, ")");
}

static bool read_call(struct parser *parser, double *value)
{
    struct text name = take_while(&parser->rest, is_name_character);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_equal(name, text_of(functions[i].name)))
            return read_arguments(parser, &functions[i], value);
    return error_set(parser->error, "there is no function \"%.*s\", and a variable starts with $",
                     TEXT_SHOWN(name));
}

static bool read_operand(struct parser *parser, double *value)
{
    if (take(parser, '('))
        return read_sum(parser, value) && (take(parser, ')') || fail_expecting(parser, ")"));
    if (take(parser, '$'))
        return read_variable(parser, value);
    bool is_call = parser->rest.length && ascii_is_letter(parser->rest.data[0]);
    return (is_call ? read_call : read_number)(parser, value);
}

static bool read_signed(struct parser *parser, double *value)
{
    bool negates = false;
    for (bool is_minus; (is_minus = take(parser, '-')) || take(parser, '+');)
        negates = negates != is_minus;
    if (!read_operand(parser, value))
        return false;
    *value = negates ? -*value : *value;
    return true;
}

static bool read_product(struct parser *parser, double *value)
{
    if (!read_signed(parser, value))
        return false;
    for (bool divides; (divides = take(parser, '/')) || take(parser, '*');) {
        double factor = 0;
        if (!read_signed(parser, &factor))
            return false;
        if (divides && factor == 0)
            return error_set(parser->error, "it divides by zero");
        *value = divides ? *value / factor : *value * factor;
    }
    return true;
}

static bool read_sum(struct parser *parser, double *value)
{
    if (parser->depth++ > MAX_DEPTH)
        return error_set(parser->error, "its parentheses are more than %d deep", MAX_DEPTH);
    if (!read_product(parser, value))
        return false;
    for (bool subtracts; (subtracts = take(parser, '-')) || take(parser, '+');) {
        double term = 0;
        if (!read_product(parser, &term))
            return false;
        *value += subtracts ? -term : term;
    }
    parser->depth--;
    return true;
}

bool expression_evaluate(struct text expression, struct variables variables, double *result,
                         struct error *error)
{
    struct parser parser = { .rest = expression, .variables = variables, .error = error };
    return read_sum(&parser, result) &&
           (!parser.rest.length || fail_expecting(&parser, "an operator")) &&
           (isfinite(*result) || error_set(error, "its result is too large for a number"));
}
