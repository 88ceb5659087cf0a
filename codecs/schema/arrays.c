#include "codecs/json/compare.h"
#include "codecs/json/scan.h"
#include "codecs/schema/keywords.h"
#include "codecs/schema/visit.h"

const char *find_first_repeat(struct text array)
{
    LIST(struct hashed_value) sorted = { 0 };
    for (struct json_cursor part = json_enter(array); json_step(&part);)
        list_add(&sorted, (struct hashed_value){ json_hash(part.value), part.value });
    list_sort(&sorted, hashed_value_compare);
    const char *first_repeat = NULL;
    for (size_t i = 1; i < sorted.count; i++) {
        struct text value = sorted.items[i].value;
        for (size_t j = i; j-- && sorted.items[j].hash == sorted.items[i].hash &&
                           (!first_repeat || value.data < first_repeat);)
            if (json_equivalent(sorted.items[j].value, value))
                first_repeat = value.data;
    }
    list_clear(&sorted);
    return first_repeat;
}

static bool check_unique(const struct visit *visit)
{
    const char *repeat = find_first_repeat(visit->value);
    return !repeat || violate(visit, repeat, "repeats an earlier element");
}

static bool check_elements(struct visit *visit, const struct keyword *keyword)
{
    const struct keyword *prefix = node_keyword(visit->node, KEYWORD_PREFIX_ITEMS);
    size_t prefix_count = prefix ? prefix->branches.count : 0;
    bool is_prefix = keyword == prefix;
    bool is_valid = true;
    for (size_t i = 0; i < visit->parts.count; i++) {
        struct json_entry *element = &visit->parts.items[i];
        if (keyword->kind == KEYWORD_UNEVALUATED_ITEMS ? element->taken
                                                       : is_prefix != (i < prefix_count))
            continue;
        element->taken = true;
        is_valid =
            visit_part(visit, keyword->branches.items[is_prefix ? i : 0].node, element->value) &&
            is_valid;
    }
    return is_valid;
}

static bool check_contains(struct visit *visit, const struct keyword *keyword)
{
    static const char unit[] = "elements of the form that `contains` gives";
    const struct keyword *most = node_keyword(visit->node, KEYWORD_MAX_CONTAINS);
    const struct keyword *least = node_keyword(visit->node, KEYWORD_MIN_CONTAINS);
    size_t matches = 0;
    list_each (element, &visit->parts) {
        bool fits = visit_part_quietly(visit, keyword->branches.items[0].node, element->value);
        matches += fits;
        element->taken = element->taken || (fits && visit->node->draft == DRAFT_2020);
    }
    return check_size(visit, least ? least : &(struct keyword){ .value = TEXT("1") }, false,
                      matches, unit) &&
           (!most || check_size(visit, most, true, matches, unit));
}

bool check_array(struct visit *visit, const struct keyword *keyword)
{
    if (!is_json_array(visit->value))
        return true;
    switch (keyword->kind) {
    case KEYWORD_MAX_ITEMS:
    case KEYWORD_MIN_ITEMS:
        return check_size(visit, keyword, keyword->kind == KEYWORD_MAX_ITEMS, visit->parts.count,
                          "elements");
    case KEYWORD_UNIQUE_ITEMS:
        return json_text_is(keyword->value, 'f') || check_unique(visit);
    case KEYWORD_PREFIX_ITEMS:
    case KEYWORD_ITEMS:
    case KEYWORD_UNEVALUATED_ITEMS:
        return check_elements(visit, keyword);
    case KEYWORD_CONTAINS:
        return check_contains(visit, keyword);
    default:
        return true;
    }
}
