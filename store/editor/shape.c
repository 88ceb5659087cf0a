#include "store/editor/shape.h"

#include "codecs/json/scan.h"
#include "codecs/schema/keywords.h"
#include "codecs/schema/nodes.h"

enum {
    MAX_SUBSCHEMAS = 64
};

void shape_clear(struct shape *shape)
{
    list_clear(&shape->schemas);
    list_clear(&shape->rules);
}

static void add_schema(struct shape *shape, const struct schema_node *node, bool is_certain)
{
    list_each (known, &shape->schemas)
        if (*known == node)
            return;
    if (!node || shape->schemas.count >= MAX_SUBSCHEMAS)
        return;
    list_add(&shape->schemas, node);
    if (is_certain) {
        shape->schemas.items[shape->schemas.count - 1] = shape->schemas.items[shape->certain];
        shape->schemas.items[shape->certain++] = node;
    }
    list_each (keyword, &node->keywords) {
        bool always = keyword->kind == KEYWORD_REF || keyword->kind == KEYWORD_DYNAMIC_REF ||
                      keyword->kind == KEYWORD_ALL_OF;
        bool maybe = keyword->kind == KEYWORD_ANY_OF || keyword->kind == KEYWORD_ONE_OF ||
                     keyword->kind == KEYWORD_THEN || keyword->kind == KEYWORD_ELSE;
        for (size_t i = 0; (always || maybe) && i < keyword->branches.count; i++)
            add_schema(shape, keyword->branches.items[i].node, is_certain && always);
    }
}

static void add_rules(struct shape *shape, const struct field_node *node)
{
    if (!node)
        return;
    list_add(&shape->rules, node);
    list_each (condition, &node->conditions)
        add_rules(shape, *condition);
}

struct shape shape_of(const struct schema *schema, const struct field_node *fields)
{
    struct shape shape = { 0 };
    add_schema(&shape, schema ? schema->root : NULL, true);
    add_rules(&shape, fields);
    return shape;
}

struct shape shape_inside(const struct shape *outer, enum shape_part part, struct text name)
{
    enum keyword_kind kind = part == SHAPE_MEMBER     ? KEYWORD_PROPERTIES
                             : part == SHAPE_ELEMENTS ? KEYWORD_ITEMS
                                                      : KEYWORD_ADDITIONAL_PROPERTIES;
    struct shape inner = { 0 };
    for (size_t i = 0; i < outer->schemas.count; i++) {
        const struct schema_node *node = outer->schemas.items[i];
        /* In a tuple, no one schema holds for all the elements. */
        const struct keyword *tuple =
            part == SHAPE_ELEMENTS ? node_keyword(node, KEYWORD_PREFIX_ITEMS) : NULL;
        for (size_t place = 0; tuple && place < tuple->branches.count; place++)
            add_schema(&inner, tuple->branches.items[place].node, false);
        node =
            name.data ? keyword_branch(node_keyword(node, kind), name) : node_subschema(node, kind);
        if (node && is_json_object(node->body))
            add_schema(&inner, node, i < outer->certain && !tuple);
    }
    list_each (rule, &outer->rules) {
        add_rules(&inner, kind == KEYWORD_ITEMS ? (*rule)->elements : (*rule)->values);
        list_each (member, &(*rule)->members)
            if (name.data && text_equal(text_of((*member)->name), name))
                add_rules(&inner, *member);
    }
    return inner;
}

void shape_list_members(const struct shape *shape, string_list *names)
{
    list_each (node, &shape->schemas) {
        const struct keyword *properties = node_keyword(*node, KEYWORD_PROPERTIES);
        for (size_t i = 0; properties && i < properties->branches.count; i++)
            list_add(names, text_copy(properties->branches.items[i].name));
    }
    list_each (rule, &shape->rules)
        list_each (member, &(*rule)->members)
            list_add(names, xstrdup((*member)->name));
    string_list_sort(names);
}

/* By its name in draft 2020-12, if the node's own draft lets it count. */
static struct text find_assertion(const struct schema_node *node, const char *name)
{
    list_each (keyword, &node->keywords)
        if (strcmp(keyword_forms[keyword->kind].name, name) == 0 &&
            !bound_sibling(keyword->value).data)
            return keyword->value;
    return NO_TEXT;
}

struct text shape_keyword(const struct shape *shape, const char *name, bool is_annotation)
{
    struct text value = NO_TEXT;
    for (size_t i = 0; !value.data && i < (is_annotation ? shape->schemas.count : shape->certain);
         i++)
        value = is_annotation ? json_member(shape->schemas.items[i]->body, text_of(name))
                              : find_assertion(shape->schemas.items[i], name);
    return value;
}

bool shape_is_closed(const struct shape *shape)
{
    bool closed = false;
    for (size_t i = 0; i < shape->schemas.count; i++) {
        const struct schema_node *node = shape->schemas.items[i];
        if (find_assertion(node, "patternProperties").data)
            return false;
        closed = closed || (i < shape->certain &&
                            (json_text_is(find_assertion(node, "additionalProperties"), 'f') ||
                             json_text_is(find_assertion(node, "unevaluatedProperties"), 'f')));
    }
    return closed;
}
