#include "codecs/jsonpath/relations.h"

#include "codecs/json/compare.h"
#include "codecs/json/scan.h"

enum {
    STEPS_PER_COMPARISON = 32,
    /* Containers are read again at each level, and their members are sorted. */
    STEPS_PER_CONTAINER_BYTE = 16,
};

static bool can_afford(struct comparison it)
{
    int64_t rate =
        is_json_container(it.left) && is_json_container(it.right) ? STEPS_PER_CONTAINER_BYTE : 1;
    *it.steps -= STEPS_PER_COMPARISON + rate * (int64_t)(it.left.length + it.right.length);
    return *it.steps >= 0;
}

struct text jsonpath_unescaped(struct text escaped, struct buffer *room)
{
    if (!memchr(escaped.data, '\\', escaped.length))
        return escaped;
    json_unescape(room, escaped);
    return buffer_text(room);
}

/* Escapes do not sort as what they stand for does. */
static bool holds_of_strings(struct comparison it, bool (*holds)(struct text, struct text))
{
    if (!is_json_string(it.left) || !is_json_string(it.right))
        return false;
    struct buffer left = { 0 };
    struct buffer right = { 0 };
    bool result = holds(jsonpath_unescaped(json_unquote(it.left), &left),
                        jsonpath_unescaped(json_unquote(it.right), &right));
    buffer_clear(&left);
    buffer_clear(&right);
    return result;
}

int64_t jsonpath_length(struct text value)
{
    if (!is_json_string(value))
        return is_json_container(value) ? (int64_t)json_count(value) : -1;
    int64_t characters = 0;
    for (size_t i = 1; i + 1 < value.length; i++) {
        characters += (value.data[i] & 0xc0) != 0x80;
        if (value.data[i] == '\\')
            i += value.data[i + 1] == 'u' ? 5 : 1;
    }
    return characters;
}

static bool is_equal(struct comparison it)
{
    return json_equivalent(it.left, it.right);
}

static bool sorts_before(struct text left, struct text right)
{
    return text_compare(left, right) < 0;
}

static bool is_less(struct comparison it)
{
    if (is_json_number(it.left) && is_json_number(it.right))
        return json_number(it.left) < json_number(it.right);
    return holds_of_strings(it, sorts_before);
}

static bool is_at_most(struct comparison it)
{
    return is_less(it) || is_equal(it);
}

/* The rest are Jayway's, to which nothing is equal to nothing. */

static bool is_identical(struct comparison it)
{
    return it.left.data && is_equal(it);
}

static bool spells_number(struct text string, struct text number)
{
    if (!is_json_string(string) || !is_json_number(json_unquote(string)) || !is_json_number(number))
        return false;
    char *end;
    /* The closing quote ends it. */
    double spelled = strtod(string.data + 1, &end);
    return end == text_end(string) - 1 && spelled == (double)json_number(number);
}

static bool is_alike(struct comparison it)
{
    return is_identical(it) || spells_number(it.left, it.right) || spells_number(it.right, it.left);
}

static bool is_ordered_at_most(struct comparison it)
{
    return (is_json_number(it.left) || is_json_string(it.left)) && is_at_most(it);
}

static bool is_in(struct comparison it)
{
    for (struct json_cursor element = json_enter(it.right);
         !element.in_object && json_step(&element);) {
        struct comparison pair = { .left = it.left, .right = element.value, .steps = it.steps };
        if (!can_afford(pair))
            return false;
        if (is_alike(pair))
            return true;
    }
    return false;
}

/* Whether any element on the left is on the right, or if not `is_wanted`, whether any is not. */
static bool has_element(struct comparison it, bool is_wanted)
{
    for (struct json_cursor element = json_enter(it.left); *it.steps >= 0 && json_step(&element);)
        if (is_in((struct comparison){
                .left = element.value, .right = it.right, .steps = it.steps }) == is_wanted)
            return true;
    return false;
}

static bool are_arrays(struct comparison it)
{
    return is_json_array(it.left) && is_json_array(it.right);
}

static bool is_subset(struct comparison it)
{
    return are_arrays(it) && !has_element(it, false);
}

static bool shares_any(struct comparison it)
{
    return are_arrays(it) && has_element(it, true);
}

static bool shares_none(struct comparison it)
{
    return are_arrays(it) && !has_element(it, true);
}

static bool has_part(struct text whole, struct text part)
{
    return !part.length || text_contains(whole, part);
}

static bool is_part(struct comparison it)
{
    return is_in(it) ||
           holds_of_strings((struct comparison){ .left = it.right, .right = it.left }, has_part);
}

static bool has_size(struct comparison it)
{
    return (is_json_array(it.left) || is_json_string(it.left)) && is_json_number(it.right) &&
           (long double)jsonpath_length(it.left) == json_number(it.right);
}

static bool has_emptiness(struct comparison it)
{
    return (is_json_container(it.left) || is_json_string(it.left)) && is_json_boolean(it.right) &&
           (it.left.length == 2) == json_text_is(it.right, 't');
}

static const struct relation standard[] = {
    { "==", is_equal },
    { "!=", is_equal, .is_negated = true },
    { "<", is_less },
    { ">", is_less, .is_swapped = true },
    { "<=", is_at_most },
    { ">=", is_at_most, .is_swapped = true },
    { NULL },
};

static const struct relation jayway[] = {
    { "==", is_alike },
    { "!=", is_alike, .is_negated = true },
    { "===", is_identical },
    { "!==", is_identical, .is_negated = true },
    { "<", is_less },
    { ">", is_less, .is_swapped = true },
    { "<=", is_ordered_at_most },
    { ">=", is_ordered_at_most, .is_swapped = true },
    { "in", is_in },
    { "nin", is_in, .is_negated = true },
    { "subsetof", is_subset },
    { "all", is_subset, .is_swapped = true },
    { "anyof", shares_any },
    { "noneof", shares_none },
    { "contains", is_part, .is_swapped = true },
    { "size", has_size },
    { "empty", has_emptiness },
    { NULL },
};

const struct relation *relation_find(struct text spelling, enum jsonpath_dialect dialect)
{
    for (const struct relation *row = dialect == JSONPATH_JAYWAY ? jayway : standard; row->spelling;
         row++)
        if (text_is(spelling, row->spelling))
            return row;
    return NULL;
}

bool relation_holds(const struct relation *relation, struct comparison comparison)
{
    struct comparison swapped = { .left = comparison.right,
                                  .right = comparison.left,
                                  .steps = comparison.steps };
    return can_afford(comparison) &&
           relation->holds(relation->is_swapped ? swapped : comparison) != relation->is_negated;
}
