#include "codecs/model/version.h"

#include "codecs/base/list.h"

bool version_parse(struct text text, struct version *out)
{
    *out = (struct version){ 0 };
    text = text_trim(text);
    if (text.length && ascii_lower(text.data[0]) == 'v')
        text = text_from(text, 1);
    out->pre_release = text_cut(&text, '+');
    struct text numbers = text_cut(&out->pre_release, '-');
    for (size_t i = 0; i < 3 && numbers.data; i++) {
        struct text number = text_cut(&numbers, '.');
        bool is_wildcard = text_is(number, "x") || text_is(number, "*");
        if (!is_wildcard && (number.length > 18 || !text_to_integer(number, &out->numbers[i])))
            return false;
    }
    return !numbers.data;
}

static int compare_identifiers(struct text a, struct text b)
{
    int64_t left;
    int64_t right;
    bool left_is_number = text_to_integer(a, &left);
    bool right_is_number = text_to_integer(b, &right);
    if (left_is_number && right_is_number)
        return COMPARE(left, right);
    return left_is_number != right_is_number ? right_is_number - left_is_number
                                             : text_compare(a, b);
}

static int compare_numbers(const struct version *a, const struct version *b)
{
    int order = 0;
    for (size_t i = 0; i < 3 && !order; i++)
        order = COMPARE(a->numbers[i], b->numbers[i]);
    return order;
}

int version_compare(const struct version *a, const struct version *b)
{
    int order = compare_numbers(a, b);
    struct text left = a->pre_release;
    struct text right = b->pre_release;
    if (!order && (!left.data || !right.data))
        return !left.data - !right.data;
    while (!order && left.data && right.data)
        order = compare_identifiers(text_cut(&left, '.'), text_cut(&right, '.'));
    return order ? order : !right.data - !left.data;
}

/* At least `low`, and the same in its first `fixed` numbers. */
static bool within(const struct version *version, const struct version *low, size_t fixed)
{
    return version_compare(version, low) >= 0 &&
           memcmp(version->numbers, low->numbers, fixed * sizeof *low->numbers) == 0;
}

static bool holds(const struct version *version, struct text sign, const struct version *bound)
{
    const int64_t *numbers = bound->numbers;
    int order = version_compare(version, bound);
    if (text_is(sign, "^"))
        return within(version, bound, numbers[0] ? 1 : numbers[1] ? 2 : 3);
    if (text_is(sign, "~"))
        return within(version, bound, numbers[1] ? 2 : 1);
    if (!sign.length)
        return numbers[2] ? order == 0 : within(version, bound, numbers[1] ? 2 : numbers[0] != 0);
    return text_contains(sign, order < 0 ? TEXT("<") : order > 0 ? TEXT(">") : TEXT("="));
}

struct trial {
    const struct version *version;
    bool holds;
    bool names_its_pre_release;
};

static bool try_bound(struct trial *trial, struct text sign, struct text text)
{
    static const char *const signs[] = { "", "^", "~", "=", "<", "<=", ">", ">=" };
    struct version bound;
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        is_known = is_known || text_is(sign, signs[i]);
    if (!is_known || !version_parse(text, &bound))
        return false;
    trial->holds = trial->holds && holds(trial->version, sign, &bound);
    if (bound.pre_release.data && compare_numbers(&bound, trial->version) == 0)
        trial->names_its_pre_release = true;
    return true;
}

static bool try_comparators(struct trial *trial, struct text rest)
{
    const char *dash = text_find(rest, TEXT(" - "));
    if (dash)
        return try_bound(trial, TEXT(">="), text_between(rest.data, dash)) &&
               try_bound(trial, TEXT("<="), text_between(dash + 3, text_end(rest)));
    while ((rest = text_trim(rest)).length) {
        struct text sign = { rest.data, 0 };
        while (sign.length < rest.length && strchr("<>=^~", rest.data[sign.length]))
            sign.length++;
        rest = text_trim(text_from(rest, sign.length));
        if (!try_bound(trial, sign, text_cut(&rest, ' ')))
            return false;
    }
    return true;
}

static struct text take_alternative(struct text *range)
{
    const char *bars = text_find(*range, TEXT("||"));
    struct text alternative = text_trim(bars ? text_between(range->data, bars) : *range);
    *range = bars ? text_between(bars + 2, text_end(*range)) : NO_TEXT;
    return alternative;
}

enum range_verdict version_in_range(const struct version *version, struct text range)
{
    enum range_verdict verdict = RANGE_EXCLUDES;
    do {
        struct text alternative = take_alternative(&range);
        struct trial trial = { version, true, false };
        if (!alternative.length || text_is(alternative, "*"))
            trial.names_its_pre_release = true;
        else if (!try_comparators(&trial, alternative))
            return RANGE_MALFORMED;
        if (trial.holds && (!version->pre_release.data || trial.names_its_pre_release))
            verdict = RANGE_MATCHES;
    } while (range.data);
    return verdict;
}

static bool is_comparator(struct text word)
{
    return word.length > 1 && strchr("<>=", word.data[0]) && word.data[word.length - 1] != '=';
}

static enum range_fault alternative_fault(struct text alternative)
{
    struct version version;
    if (version_parse(alternative, &version) && !text_contains(alternative, TEXT(" ")))
        return version.numbers[2] ? RANGE_IS_BARE : RANGE_IS_SOUND;
    if (!alternative.length)
        return RANGE_IS_LOOSE;
    if (text_contains(alternative, TEXT(" - ")) || !text_contains(alternative, TEXT(" ")))
        return RANGE_IS_SOUND;
    if (strchr("^~", alternative.data[0]))
        return version_parse(text_from(alternative, 1), &version) ? RANGE_IS_SOUND : RANGE_IS_LOOSE;
    for (struct text rest = alternative; rest.length; rest = text_trim(rest))
        if (!is_comparator(text_cut(&rest, ' ')))
            return RANGE_IS_LOOSE;
    return RANGE_IS_SOUND;
}

enum range_fault version_range_fault(struct text range, struct text *part)
{
    *part = range = text_trim(range);
    if (version_in_range(&(struct version){ 0 }, range) == RANGE_MALFORMED)
        return RANGE_IS_UNREADABLE;
    enum range_fault fault = RANGE_IS_SOUND;
    for (struct text rest = range.length ? range : NO_TEXT; rest.data && fault == RANGE_IS_SOUND;) {
        *part = take_alternative(&rest);
        fault = alternative_fault(*part);
    }
    return fault;
}
