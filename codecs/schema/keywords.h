/* The keywords that are known, and what their values must look like. */
#pragma once

#include "codecs/json/scan.h"
#include "codecs/schema/nodes.h"

enum keyword_shape {
    SHAPE_ANY,
    SHAPE_TYPES,
    SHAPE_ARRAY,
    SHAPE_STRING,
    SHAPE_BOUND,
    SHAPE_POSITIVE,
    SHAPE_COUNT,
    SHAPE_BOOLEAN,
    SHAPE_NAMES,
    SHAPE_NAMES_BY_NAME,
    SHAPE_SCHEMA,
    SHAPE_SCHEMA_LIST,
    SHAPE_SCHEMA_MAP,
    SHAPE_DEPENDENCIES, /* For each name, either names or a schema. */
};

struct keyword_form {
    const char *name;
    enum keyword_shape shape;
    enum draft since;
};

extern const struct keyword_form keyword_forms[KEYWORD_COUNT];

/* What the value should have been, or NULL if it fits. */
const char *keyword_misfit(enum keyword_shape shape, struct text value);

/* Whether a value is of a `type`, given as its JSON string. */
bool type_admits(struct text type, struct text value);

/* The same for the value of a `type` keyword, which may be a list. */
static inline bool types_admit(struct text types, struct text value)
{
    for (struct json_cursor type = json_enter_one_or_many(types); json_step(&type);)
        if (type_admits(type.value, value))
            return true;
    return false;
}

/* "a number". NULL for an unknown type. */
const char *type_in_words(struct text type);

/* Sorts what is looked up in a keyword, once it has its branches. */
void keyword_index(struct keyword *keyword);
/* For `enum`. */
bool keyword_has_choice(const struct keyword *keyword, struct text value);

/* For a bound that is {"$data": "1/Name"}, the name of the member beside the value. Else none. */
struct text bound_sibling(struct text bound);

/* A short value as it is, and for any other "an object" and so on. */
struct text value_in_words(struct text value);
/* In the content of a JSON string. */
size_t count_characters(struct text escaped);
/* The first element of an array that equals an earlier one, or NULL. */
const char *find_first_repeat(struct text array);
