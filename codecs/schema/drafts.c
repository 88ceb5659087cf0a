#include "codecs/schema/drafts.h"

#include "codecs/json/scan.h"
#include "codecs/schema/keywords.h"

enum draft draft_named(struct text uri, enum draft otherwise)
{
    static const struct {
        const char *part;
        enum draft draft;
    } names[] = {
        { "json-schema.org/draft-04/", DRAFT_4 },
        { "json-schema.org/draft-05/", DRAFT_4 },
        { "json-schema.org/draft-06/", DRAFT_6 },
        { "json-schema.org/draft-07/", DRAFT_7 },
        { "json-schema.org/draft-0", DRAFT_TOO_OLD },
        { "json-schema.org/draft/2019-09/", DRAFT_2019 },
        { "json-schema.org/draft/2020-12/", DRAFT_2020 },
    };
    for (size_t i = 0; is_json_string(uri) && i < COUNT_OF(names); i++)
        if (text_contains(uri, text_of(names[i].part)))
            return names[i].draft;
    return otherwise;
}

static struct text member(const struct schema_node *node, const char *name)
{
    return json_member(node->body, text_of(name));
}

/* Up to draft 7, nothing beside a $ref counts. */
static bool is_only_reference(const struct schema_node *node)
{
    return node->draft <= DRAFT_7 && member(node, "$ref").data;
}

struct text draft_find_id(const struct schema_node *node)
{
    return is_only_reference(node) ? NO_TEXT : member(node, node->draft == DRAFT_4 ? "id" : "$id");
}

static void add(struct schema_node *node, enum keyword_kind kind, const struct keyword_form *form)
{
    struct text value = member(node, form->name);
    if (value.data)
        list_add(&node->keywords, (struct keyword){ .kind = kind, .value = value, .form = form });
}

/* Where no draft is declared, a list in `items` can mean only what it did before 2020-12. */
static bool has_older_tuples(const struct schema_node *node)
{
    return node->draft < DRAFT_2020 ||
           (!node->draft_is_declared && !member(node, "prefixItems").data);
}

static void add_tuple(struct schema_node *node)
{
    static const struct keyword_form tuple = { "items", SHAPE_SCHEMA_LIST };
    static const struct keyword_form after_tuple = { "additionalItems", SHAPE_SCHEMA };
    add(node, KEYWORD_PREFIX_ITEMS, &tuple);
    add(node, KEYWORD_ITEMS, &after_tuple);
}

static void add_older_keywords(struct schema_node *node)
{
    static const struct keyword_form dependencies = { "dependencies", SHAPE_DEPENDENCIES };
    static const struct keyword_form recursion = { "$recursiveRef", SHAPE_STRING };
    if (node->draft == DRAFT_2019) {
        add(node, KEYWORD_DYNAMIC_REF, &recursion);
    } else {
        add(node, KEYWORD_DEPENDENT_REQUIRED, &dependencies);
        add(node, KEYWORD_DEPENDENT_SCHEMAS, &dependencies);
    }
}

/* In draft 4, a flag beside a bound makes it exclusive. */
static enum keyword_kind kind_in_draft_4(const struct schema_node *node, enum keyword_kind kind)
{
    if (kind == KEYWORD_MAXIMUM && json_text_is(member(node, "exclusiveMaximum"), 't'))
        return KEYWORD_EXCLUSIVE_MAXIMUM;
    if (kind == KEYWORD_MINIMUM && json_text_is(member(node, "exclusiveMinimum"), 't'))
        return KEYWORD_EXCLUSIVE_MINIMUM;
    return kind;
}

/* Whether the draft has this keyword of 2020-12, with the same meaning. */
static bool is_known(enum draft draft, enum keyword_kind kind, struct text value)
{
    /* A number is a slip in draft 4, but can mean only one thing. */
    if (kind == KEYWORD_EXCLUSIVE_MAXIMUM || kind == KEYWORD_EXCLUSIVE_MINIMUM)
        return draft > DRAFT_4 || !is_json_boolean(value);
    return draft >= keyword_forms[kind].since;
}

static void add_keyword(struct schema_node *node, enum keyword_kind kind, struct text value)
{
    if (kind == KEYWORD_ITEMS && is_json_array(value) && has_older_tuples(node))
        add_tuple(node);
    else if (is_known(node->draft, kind, value))
        list_add(
            &node->keywords,
            (struct keyword){ .kind = node->draft == DRAFT_4 ? kind_in_draft_4(node, kind) : kind,
                              .value = value,
                              .form = &keyword_forms[kind] });
}

static int compare_keywords(const void *a, const void *b)
{
    return COMPARE(((const struct keyword *)a)->kind, ((const struct keyword *)b)->kind);
}

void draft_list_keywords(struct schema_node *node)
{
    if (is_only_reference(node)) {
        add(node, KEYWORD_REF, &keyword_forms[KEYWORD_REF]);
        /* These check nothing, but the reference may go by an $id inside them. */
        add(node, KEYWORD_DEFINITIONS, &keyword_forms[KEYWORD_DEFINITIONS]);
        return;
    }
    for (struct json_cursor part = json_enter(node->body); json_step(&part);)
        for (size_t kind = 0; kind < KEYWORD_COUNT; kind++)
            if (text_equal(part.name, text_of(keyword_forms[kind].name)))
                add_keyword(node, (enum keyword_kind)kind, part.value);
    if (node->draft < DRAFT_2020)
        add_older_keywords(node);
    list_sort(&node->keywords, compare_keywords);
}
