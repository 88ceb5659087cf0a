#include "codecs/schema/keywords.h"

#include "codecs/json/compare.h"
#include "codecs/json/scan.h"

#include <math.h>

const struct keyword_form keyword_forms[KEYWORD_COUNT] = {
    [KEYWORD_TYPE] = { "type", SHAPE_TYPES },
    [KEYWORD_ENUM] = { "enum", SHAPE_ARRAY },
    [KEYWORD_CONST] = { "const", SHAPE_ANY, DRAFT_6 },
    [KEYWORD_REF] = { "$ref", SHAPE_STRING },
    [KEYWORD_DYNAMIC_REF] = { "$dynamicRef", SHAPE_STRING, DRAFT_2020 },
    [KEYWORD_MULTIPLE_OF] = { "multipleOf", SHAPE_POSITIVE },
    [KEYWORD_MAXIMUM] = { "maximum", SHAPE_BOUND },
    [KEYWORD_EXCLUSIVE_MAXIMUM] = { "exclusiveMaximum", SHAPE_BOUND },
    [KEYWORD_MINIMUM] = { "minimum", SHAPE_BOUND },
    [KEYWORD_EXCLUSIVE_MINIMUM] = { "exclusiveMinimum", SHAPE_BOUND },
    [KEYWORD_MAX_LENGTH] = { "maxLength", SHAPE_COUNT },
    [KEYWORD_MIN_LENGTH] = { "minLength", SHAPE_COUNT },
    [KEYWORD_PATTERN] = { "pattern", SHAPE_STRING },
    [KEYWORD_MAX_ITEMS] = { "maxItems", SHAPE_COUNT },
    [KEYWORD_MIN_ITEMS] = { "minItems", SHAPE_COUNT },
    [KEYWORD_UNIQUE_ITEMS] = { "uniqueItems", SHAPE_BOOLEAN },
    [KEYWORD_PREFIX_ITEMS] = { "prefixItems", SHAPE_SCHEMA_LIST, DRAFT_2020 },
    [KEYWORD_ITEMS] = { "items", SHAPE_SCHEMA },
    [KEYWORD_CONTAINS] = { "contains", SHAPE_SCHEMA, DRAFT_6 },
    [KEYWORD_MAX_CONTAINS] = { "maxContains", SHAPE_COUNT, DRAFT_2019 },
    [KEYWORD_MIN_CONTAINS] = { "minContains", SHAPE_COUNT, DRAFT_2019 },
    [KEYWORD_MAX_PROPERTIES] = { "maxProperties", SHAPE_COUNT },
    [KEYWORD_MIN_PROPERTIES] = { "minProperties", SHAPE_COUNT },
    [KEYWORD_REQUIRED] = { "required", SHAPE_NAMES },
    [KEYWORD_DEPENDENT_REQUIRED] = { "dependentRequired", SHAPE_NAMES_BY_NAME, DRAFT_2019 },
    [KEYWORD_PROPERTIES] = { "properties", SHAPE_SCHEMA_MAP },
    [KEYWORD_PATTERN_PROPERTIES] = { "patternProperties", SHAPE_SCHEMA_MAP },
    [KEYWORD_ADDITIONAL_PROPERTIES] = { "additionalProperties", SHAPE_SCHEMA },
    [KEYWORD_PROPERTY_NAMES] = { "propertyNames", SHAPE_SCHEMA, DRAFT_6 },
    [KEYWORD_DEPENDENT_SCHEMAS] = { "dependentSchemas", SHAPE_SCHEMA_MAP, DRAFT_2019 },
    [KEYWORD_ALL_OF] = { "allOf", SHAPE_SCHEMA_LIST },
    [KEYWORD_ANY_OF] = { "anyOf", SHAPE_SCHEMA_LIST },
    [KEYWORD_ONE_OF] = { "oneOf", SHAPE_SCHEMA_LIST },
    [KEYWORD_NOT] = { "not", SHAPE_SCHEMA },
    [KEYWORD_IF] = { "if", SHAPE_SCHEMA, DRAFT_7 },
    [KEYWORD_THEN] = { "then", SHAPE_SCHEMA, DRAFT_7 },
    [KEYWORD_ELSE] = { "else", SHAPE_SCHEMA, DRAFT_7 },
    [KEYWORD_DEFS] = { "$defs", SHAPE_SCHEMA_MAP },
    [KEYWORD_DEFINITIONS] = { "definitions", SHAPE_SCHEMA_MAP },
    [KEYWORD_UNEVALUATED_ITEMS] = { "unevaluatedItems", SHAPE_SCHEMA, DRAFT_2019 },
    [KEYWORD_UNEVALUATED_PROPERTIES] = { "unevaluatedProperties", SHAPE_SCHEMA, DRAFT_2019 },
};

const char *type_in_words(struct text type)
{
    static const char *const words[] = { "null",     "a boolean", "an object", "an array",
                                         "a number", "a string",  "an integer" };
    for (size_t i = 0; is_json_string(type) && i < COUNT_OF(words); i++) {
        const char *space = strchr(words[i], ' ');
        if (text_equal(json_unquote(type), text_of(space ? space + 1 : words[i])))
            return words[i];
    }
    return NULL;
}

static bool is_whole(struct text value)
{
    return is_json_number(value) && json_number(value) == floorl(json_number(value));
}

bool type_admits(struct text type, struct text value)
{
    if (text_equal(type, TEXT("\"integer\"")))
        return is_whole(value);
    return text_ends_with(text_of(json_kind_name(value)), json_unquote(type));
}

struct text bound_sibling(struct text bound)
{
    struct text pointer = json_member(bound, TEXT("$data"));
    if (!text_starts_with(pointer, TEXT("\"1/")))
        return NO_TEXT;
    struct text name = text_from(json_unquote(pointer), 2);
    return text_contains(name, TEXT("/")) || text_contains(name, TEXT("~")) ? NO_TEXT : name;
}

static bool is_type(struct text value)
{
    return type_in_words(value) != NULL;
}

static bool is_schema(struct text value)
{
    return is_json_object(value) || is_json_boolean(value);
}

static bool all_are(struct text container, char bracket, bool (*fits)(struct text value))
{
    for (struct json_cursor part = json_enter(container); json_step(&part);)
        if (!fits(part.value))
            return false;
    return json_text_is(container, bracket);
}

static bool is_names(struct text value)
{
    return all_are(value, '[', is_json_string);
}

static bool is_dependency(struct text value)
{
    return is_names(value) || is_schema(value);
}

const char *keyword_misfit(enum keyword_shape shape, struct text value)
{
    switch (shape) {
    case SHAPE_ANY:
        break;
    case SHAPE_TYPES:
        return is_type(value) || all_are(value, '[', is_type)
                   ? NULL
                   : "null, boolean, object, array, number, string or integer, or a list of those";
    case SHAPE_ARRAY:
        return is_json_array(value) ? NULL : "an array";
    case SHAPE_STRING:
        return is_json_string(value) ? NULL : "a string";
    case SHAPE_BOUND:
        return is_json_number(value) || bound_sibling(value).data ? NULL : "a number";
    case SHAPE_POSITIVE:
        return is_json_number(value) && json_number(value) > 0 ? NULL : "a number above 0";
    case SHAPE_COUNT:
        return is_whole(value) && json_number(value) >= 0 ? NULL : "a whole number from 0";
    case SHAPE_BOOLEAN:
        return is_json_boolean(value) ? NULL : "true or false";
    case SHAPE_NAMES:
        return is_names(value) ? NULL : "an array of names";
    case SHAPE_NAMES_BY_NAME:
        return all_are(value, '{', is_names) ? NULL : "an object of arrays of names";
    case SHAPE_SCHEMA:
        return is_schema(value) ? NULL : "a schema: an object, true or false";
    case SHAPE_SCHEMA_LIST:
        return all_are(value, '[', is_schema) ? NULL : "an array of schemas";
    case SHAPE_SCHEMA_MAP:
        return all_are(value, '{', is_schema) ? NULL : "an object of schemas";
    case SHAPE_DEPENDENCIES:
        return all_are(value, '{', is_dependency) ? NULL
                                                  : "an object of schemas or arrays of names";
    }
    return NULL;
}

const struct keyword *node_keyword(const struct schema_node *node, enum keyword_kind kind)
{
    for (size_t i = 0; node && i < node->keywords.count; i++)
        if (node->keywords.items[i].kind == kind)
            return &node->keywords.items[i];
    return NULL;
}

const struct schema_node *node_subschema(const struct schema_node *node, enum keyword_kind kind)
{
    const struct keyword *keyword = node_keyword(node, kind);
    return keyword && keyword->branches.count ? keyword->branches.items[0].node : NULL;
}

static int compare_names(const void *a, const void *b)
{
    return text_compare((*(const struct branch *const *)a)->name,
                        (*(const struct branch *const *)b)->name);
}

int hashed_value_compare(const void *a, const void *b)
{
    const struct hashed_value *left = a;
    const struct hashed_value *right = b;
    return left->hash != right->hash ? COMPARE(left->hash, right->hash)
                                     : COMPARE(left->value.data, right->value.data);
}

void keyword_index(struct keyword *keyword)
{
    if (keyword->kind == KEYWORD_PROPERTIES) {
        list_each (branch, &keyword->branches)
            list_add(&keyword->by_name, branch);
        list_sort(&keyword->by_name, compare_names);
    } else if (keyword->kind == KEYWORD_ENUM) {
        for (struct json_cursor choice = json_enter(keyword->value); json_step(&choice);)
            list_add(&keyword->choices,
                     (struct hashed_value){ json_hash(choice.value), choice.value });
        list_sort(&keyword->choices, hashed_value_compare);
    }
}

const struct schema_node *keyword_branch(const struct keyword *keyword, struct text name)
{
    const struct branch *wanted = &(struct branch){ .name = name };
    const struct branch **found =
        keyword && keyword->by_name.count
            ? bsearch(&wanted, keyword->by_name.items, keyword->by_name.count, sizeof *found,
                      compare_names)
            : NULL;
    return found ? (*found)->node : NULL;
}

bool keyword_has_choice(const struct keyword *keyword, struct text value)
{
    const struct hashed_value *choices = keyword->choices.items;
    uint64_t hash = json_hash(value);
    size_t first = 0;
    for (size_t end = keyword->choices.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (choices[middle].hash < hash)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < keyword->choices.count && choices[first].hash == hash; first++)
        if (json_equivalent(choices[first].value, value))
            return true;
    return false;
}
