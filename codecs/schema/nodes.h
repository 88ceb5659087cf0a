/* A compiled schema: a node for each subschema, with its references resolved. */
#pragma once

#include "codecs/base/table.h"
#include "codecs/json/layout.h"
#include "codecs/schema/schema.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum draft {
    DRAFT_TOO_OLD,
    DRAFT_4,
    DRAFT_6,
    DRAFT_7,
    DRAFT_2019,
    DRAFT_2020,
};

/* Those of draft 2020-12, which the other drafts' are read as.
 *
 * In the order in which they are checked. additionalProperties must see only what its two siblings
 * have covered, and the last two what all others have. */
enum keyword_kind {
    KEYWORD_TYPE,
    KEYWORD_ENUM,
    KEYWORD_CONST,
    KEYWORD_MULTIPLE_OF,
    KEYWORD_MAXIMUM,
    KEYWORD_EXCLUSIVE_MAXIMUM,
    KEYWORD_MINIMUM,
    KEYWORD_EXCLUSIVE_MINIMUM,
    KEYWORD_MAX_LENGTH,
    KEYWORD_MIN_LENGTH,
    KEYWORD_PATTERN,
    KEYWORD_MAX_ITEMS,
    KEYWORD_MIN_ITEMS,
    KEYWORD_UNIQUE_ITEMS,
    KEYWORD_PREFIX_ITEMS,
    KEYWORD_ITEMS,
    KEYWORD_CONTAINS,
    KEYWORD_MAX_CONTAINS,
    KEYWORD_MIN_CONTAINS,
    KEYWORD_MAX_PROPERTIES,
    KEYWORD_MIN_PROPERTIES,
    KEYWORD_REQUIRED,
    KEYWORD_DEPENDENT_REQUIRED,
    KEYWORD_PROPERTIES,
    KEYWORD_PATTERN_PROPERTIES,
    KEYWORD_ADDITIONAL_PROPERTIES,
    KEYWORD_PROPERTY_NAMES,
    KEYWORD_REF,
    KEYWORD_DYNAMIC_REF,
    KEYWORD_DEPENDENT_SCHEMAS,
    KEYWORD_ALL_OF,
    KEYWORD_ANY_OF,
    KEYWORD_ONE_OF,
    KEYWORD_NOT,
    KEYWORD_IF,
    KEYWORD_THEN,
    KEYWORD_ELSE,
    KEYWORD_DEFS,
    KEYWORD_DEFINITIONS,
    KEYWORD_UNEVALUATED_ITEMS,
    KEYWORD_UNEVALUATED_PROPERTIES,
    KEYWORD_COUNT,
};

struct branch {
    struct text name; /* In a map of schemas. For $dynamicRef, the anchor, if it is dynamic. */
    const struct schema_node *node;
    pcre2_code *pattern;
};

struct hashed_value {
    uint64_t hash;
    struct text value;
};

/* By hash, and then by place. */
int hashed_value_compare(const void *a, const void *b);

struct keyword {
    enum keyword_kind kind;
    struct text value;
    const struct keyword_form *form; /* As it was written. */
    LIST(struct branch) branches;
    LIST(const struct branch *) by_name; /* Of `properties`. */
    LIST(struct hashed_value) choices;   /* Of `enum`, sorted. */
};

struct schema_document {
    char *name;
    char *uri;
    struct json_document json;
    size_t owner; /* The number of the schema that it was first read for. */
};

/* A schema with a URI of its own. */
struct schema_resource {
    struct item item; /* By URI. */
    const struct schema_node *root;
    struct table anchors;
};

struct anchor {
    struct item item;
    const struct schema_node *node;
    bool is_dynamic;
};

struct schema_node {
    struct item item; /* By the address of its body. */
    struct text body;
    struct text default_value; /* None if it has none of its own. */
    /* What schema_prepare_defaults has found. */
    const struct schema_node *giver; /* Of its default, which may be in a branch of a union. */
    bool knows_giver;
    bool refuses_default; /* Its default, or the one that it takes over, does not fit it. */
    const struct schema_document *document;
    struct schema_resource *resource;
    enum draft draft;
    bool draft_is_declared;
    LIST(struct keyword) keywords; /* By kind. */
};

/* Compiled files, which the schemas that refer to them share. It grows until they are in use. */
struct schema_pool {
    struct shared shared;
    size_t schema_count;
    struct table nodes;
    struct table resources;
    LIST(struct schema_document *) documents;
    pcre2_match_context *match_limits;
    bool has_dynamic_references;
};

struct schema {
    struct shared shared;
    const struct schema_node *root;
    const struct schema_pool *pool;
};

/* Puts the place of a token of the node's file before the error's message. Returns false. */
bool node_place_error(const struct schema_node *node, const char *at, struct error *error);

/* NULL if the node, which may be NULL, lacks it. */
const struct keyword *node_keyword(const struct schema_node *node, enum keyword_kind kind);
/* The first subschema of such a keyword. */
const struct schema_node *node_subschema(const struct schema_node *node, enum keyword_kind kind);
/* Of `properties`, which may be NULL. */
const struct schema_node *keyword_branch(const struct keyword *keyword, struct text name);
