#include "codecs/game/schemas/misfit.h"

#include "codecs/base/suggest.h"
#include "codecs/json/compare.h"
#include "codecs/json/scan.h"
#include "codecs/schema/keywords.h"
#include "codecs/schema/pattern.h"

enum {
    MOST_CHOICES_SHOWN = 12
};

#define FITS ((struct misfit){ 0 })
#define WRONG_VALUE(...) ((struct misfit){ PROBLEM_WRONG_VALUE, xformat(__VA_ARGS__) })

static const char *advise_on_kind(unsigned kinds, struct text value)
{
    struct text inner = is_json_string(value) ? json_unquote(value) : TEXT("");
    bool is_number = inner.length && strspn(value.data + 1, "-.0123456789") == inner.length;
    if ((is_number && kinds & KIND_NUMBER) ||
        ((text_is(inner, "true") || text_is(inner, "false")) && kinds & KIND_BOOLEAN))
        return "; remove the quotes";
    if (kinds & KIND_INTEGER && value_kind_of(value) == KIND_DECIMAL)
        return "; write it without a decimal point or an exponent";
    if (is_json_null(value))
        return "; give it a value, or leave it out";
    return (kinds & ~(unsigned)KIND_NULL) == KIND_ARRAY ? "; put it in [ ]" : "";
}

static struct misfit describe_kind(const struct form *form, struct text value)
{
    static const struct {
        unsigned kinds;
        const char *words;
    } names[] = { { KIND_BOOLEAN, "true or false" }, { KIND_NUMBER, "a number" },
                  { KIND_INTEGER, "an integer" },    { KIND_STRING, "a string" },
                  { KIND_ARRAY, "an array" },        { KIND_OBJECT, "an object" } };
    unsigned left = form->is_float ? form->kinds & ~(unsigned)KIND_STRING : form->kinds;
    const char *advice = advise_on_kind(left, value);
    struct buffer message = { 0 };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if ((left & names[i].kinds) != names[i].kinds)
            continue;
        buffer_format(&message, "%s %s", message.length ? " or" : "must be", names[i].words);
        left &= ~names[i].kinds;
    }
    buffer_format(&message, "%s, not %.*s%s", message.length ? "" : "must be null",
                  TEXT_SHOWN(value_in_words(value)), advice);
    return (struct misfit){ PROBLEM_WRONG_TYPE, buffer_take(&message) };
}

static bool is_loosely_equal(struct text written, const char *choice)
{
    for (size_t i = 0; i < written.length; i++) {
        if (written.data[i] == '_')
            continue;
        choice += strspn(choice, "_");
        if (!*choice || ascii_lower(*choice++) != ascii_lower(written.data[i]))
            return false;
    }
    return !*choice;
}

static struct misfit fit_choices(const struct form_details *details, const struct fitting *fitting)
{
    const string_list *choices = &details->choices;
    struct suggestion nearest = { .wanted = json_unquote(fitting->value) };
    bool is_loose = details->takes_any_case || fitting->enums_take_any_case;
    list_each (choice, choices)
        if (is_loose ? is_loosely_equal(nearest.wanted, *choice)
                     : text_equal(nearest.wanted, text_of(*choice)))
            return FITS;
    struct buffer message = { 0 };
    buffer_format(&message, "cannot be %.*s; the game takes ", TEXT_SHOWN(fitting->value));
    for (size_t i = 0; i < choices->count; i++) {
        suggestion_offer(&nearest, choices->items[i]);
        if (i < MOST_CHOICES_SHOWN)
            buffer_format(&message, "%s%s",
                          !i                       ? ""
                          : i + 1 < choices->count ? ", "
                                                   : " or ",
                          choices->items[i]);
    }
    if (choices->count > MOST_CHOICES_SHOWN)
        buffer_format(&message, " and %zu more", choices->count - MOST_CHOICES_SHOWN);
    return (struct misfit){ PROBLEM_WRONG_VALUE, buffer_take(&message), nearest.best };
}

static struct misfit fit_size(const struct form_details *details, size_t size, const char *unit)
{
    bool is_short = size < details->least_size;
    size_t wanted = is_short ? details->least_size : details->most_size;
    if (!is_short && size <= details->most_size)
        return FITS;
    if (is_short && wanted == 1)
        return WRONG_VALUE("cannot be empty");
    return WRONG_VALUE("must have %s%zu %s%s, but has %zu",
                       details->least_size == details->most_size ? ""
                       : is_short                                ? "at least "
                                                                 : "at most ",
                       wanted, unit, wanted == 1 ? "" : "s", size);
}

static struct misfit fit_string(const struct form_details *details, const struct fitting *fitting)
{
    struct text content = json_unquote(fitting->value);
    if (details->choices.count)
        return fit_choices(details, fitting);
    struct misfit misfit = fit_size(details, count_characters(content), "character");
    if (misfit.message || !details->pattern ||
        pattern_search(details->pattern, fitting->schemas->match_limits, content) != PATTERN_MISSES)
        return misfit;
    return WRONG_VALUE("must match the pattern \"%.*s\", which %.*s does not",
                       TEXT_SHOWN(details->pattern->name), TEXT_SHOWN(fitting->value));
}

static struct misfit fit_bound(const struct bound *bound, const struct fitting *fitting)
{
    static const char *const words[2][2] = { { "at least", "more than" },
                                             { "at most", "less than" } };
    struct text limit = text_of(bound->limit);
    if (bound->is_of_sibling)
        limit = json_member(fitting->siblings, limit);
    if (!limit.data || !is_json_number(limit))
        return FITS;
    int order = COMPARE(json_number(fitting->value), json_number(limit));
    if (order ? (order < 0) == bound->is_most : !bound->is_exclusive)
        return FITS;
    return WRONG_VALUE("must be %s %s%s%.*s%s not %.*s", words[bound->is_most][bound->is_exclusive],
                       bound->is_of_sibling ? bound->limit : "", bound->is_of_sibling ? " (" : "",
                       TEXT_SHOWN(limit), bound->is_of_sibling ? ")," : ",",
                       TEXT_SHOWN(fitting->value));
}

static struct misfit fit_details(const struct form_details *details, const struct fitting *fitting)
{
    struct text value = fitting->value;
    struct misfit misfit = is_json_string(value) ? fit_string(details, fitting) : FITS;
    list_each (bound, &details->bounds)
        if (!misfit.message && is_json_number(value))
            misfit = fit_bound(bound, fitting);
    list_each (part, &details->all)
        if (!misfit.message)
            misfit = form_misfit(*part, fitting);
    if (misfit.message)
        return misfit;
    if (details->constant && !json_equivalent(text_of(details->constant), value))
        return WRONG_VALUE("must be %.*s, not %.*s", TEXT_SHOWN(text_of(details->constant)),
                           TEXT_SHOWN(value));
    if (!form_resolve(details->ruled_out))
        return FITS;
    char *reason = form_misfit(details->ruled_out, fitting).message;
    misfit = reason ? FITS : WRONG_VALUE("cannot be %.*s", TEXT_SHOWN(value));
    free(reason);
    return misfit;
}

static struct misfit fit_alternatives(const struct form *form, const struct fitting *fitting)
{
    struct misfit first = FITS;
    list_each (alternative, &form->alternatives) {
        if (!((*alternative)->kinds & value_kind_of(fitting->value)))
            continue;
        struct misfit misfit = form_misfit(*alternative, fitting);
        if (!misfit.message) {
            free(first.message);
            return FITS;
        }
        if (first.message)
            free(misfit.message);
        else
            first = misfit;
    }
    return first;
}

struct misfit form_misfit(const struct form *form, const struct fitting *fitting)
{
    struct text value = fitting->value;
    if (!(form->kinds & value_kind_of(value)))
        return describe_kind(form, value);
    if (is_json_null(value))
        return FITS;
    struct misfit misfit =
        form->target ? form_misfit(form->target, fitting) : fit_alternatives(form, fitting);
    if (!misfit.message && form->details)
        misfit = fit_details(form->details, fitting);
    if (!misfit.message || !is_json_string(value) || !(form->is_float || form->is_color))
        return misfit;
    free(misfit.message);
    return form->is_float
               ? describe_kind(form, value)
               : WRONG_VALUE("must be a color such as \"#ff8800\", not %.*s", TEXT_SHOWN(value));
}

struct misfit form_misfit_of_array(const struct form *form, struct text array, const char **at)
{
    const struct form_details *details = form->details;
    *at = array.data;
    if (!details)
        return FITS;
    struct misfit misfit = fit_size(details, json_count(array), "element");
    const char *repeat = !misfit.message && details->is_unique ? find_first_repeat(array) : NULL;
    *at = repeat ? repeat : *at;
    return repeat ? WRONG_VALUE("has this element twice; remove one") : misfit;
}
