/* A schema for a store's files as they are typed, where its own schema is for resolved values. So
 * nothing is required, Parent and inline assets are allowed, and each reference offers the keys
 * that exist. */
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/schema/nodes.h"
#include "store/editor/editor.h"
#include "store/editor/shape.h"

/* Recursive schemas are spelled out, so they have to end somewhere. */
enum {
    MAX_DEPTH = 12,
    MAX_BYTES = 8 << 20,
};

static void write_shape(struct buffer *json, const struct shape *shape, int depth);

static void put_inner(struct buffer *json, const char *keyword_name, const struct shape *outer,
                      enum shape_part part, struct text name, int depth)
{
    struct shape inner = shape_inside(outer, part, name);
    if (name.data)
        json_put_escaped(json, name);
    else if (inner.schemas.count || inner.rules.count)
        json_put(json, keyword_name);
    if (name.data || inner.schemas.count || inner.rules.count)
        write_shape(json, &inner, depth + 1);
    shape_clear(&inner);
}

char *editor_schema_name(const struct store_type *type)
{
    char *name = xformat("%s.schema.json", type->name);
    for (char *at = name; *at; at++)
        if (strchr("/\\%? ", *at))
            *at = '_';
    return name;
}

static void put_reference(struct buffer *json, const char *name, const struct store_type *type,
                          const char *fragment)
{
    char *file = editor_schema_name(type);
    char *reference = xformat("%s%s", file, fragment);
    json_open(json, name, '{');
    json_put_string(json, "$ref", reference);
    buffer_add_char(json, '}');
    free(reference);
    free(file);
}

/* Keys ignore case, and may be in packs that are not here, so they are offered and not demanded. */
static bool put_targets(struct buffer *json, const struct shape *shape)
{
    size_t start = json->length;
    bool has_target = false;
    bool may_be_inline = false;
    json_open(json, "anyOf", '[');
    list_each (node, &shape->rules) {
        const struct field_rule *rule = &(*node)->rule;
        if (rule->target)
            put_reference(json, NULL, rule->target, "#/$defs/key");
        if (rule->role == ROLE_CONTAINS)
            put_reference(json, NULL, rule->target, "");
        has_target = has_target || rule->target;
        may_be_inline = may_be_inline || rule->role == ROLE_CONTAINS;
    }
    json_put_json(json, NULL,
                  shape->rules.count > 1 ? TEXT("{\"type\":[\"null\",\"array\",\"object\"]}")
                                         : TEXT("{\"type\":\"null\"}"));
    buffer_add_char(json, ']');
    json->length = has_target ? json->length : start;
    return may_be_inline;
}

static void copy_keyword(struct buffer *json, const struct shape *shape, const char *name,
                         bool is_annotation)
{
    struct text value = shape_keyword(shape, name, is_annotation);
    if (value.data)
        json_put_json(json, name, value);
}

static void put_properties(struct buffer *json, const struct shape *shape, int depth)
{
    string_list names = { 0 };
    shape_list_members(shape, &names);
    if (!depth)
        string_list_remove(&names, "Parent");
    if (names.count || !depth) {
        json_open(json, "properties", '{');
        if (!depth)
            json_put_json(
                json, "Parent",
                TEXT("{\"description\":\"The asset to start from, or super for the pack below.\","
                     "\"anyOf\":[{\"const\":\"super\"},{\"$ref\":\"#/$defs/"
                     "key\"},{\"type\":\"null\"}]}"));
        list_each (name, &names)
            put_inner(json, NULL, shape, SHAPE_MEMBER, text_of(*name), depth);
        buffer_add_char(json, '}');
    }
    string_list_clear(&names);
}

static void put_members(struct buffer *json, const struct shape *shape, int depth)
{
    put_properties(json, shape, depth);
    size_t start = json->length;
    if (shape_is_closed(shape))
        json_put_bool(json, "additionalProperties", false);
    else
        put_inner(json, "additionalProperties", shape, SHAPE_VALUES, NO_TEXT, depth);
    if (json->length > start)
        json_put_json(json, "patternProperties", TEXT("{\"^\\\\$\":true}"));
    list_each (rule, &shape->rules) {
        if ((*rule)->keys && (*rule)->keys->rule.target) {
            put_reference(json, "propertyNames", (*rule)->keys->rule.target, "#/$defs/key");
            break;
        }
    }
}

static void write_shape(struct buffer *json, const struct shape *shape, int depth)
{
    static const char *const annotations[] = { "title", "description", "default", "examples",
                                               "deprecated" };
    static const char *const assertions[] = { "type",
                                              "enum",
                                              "const",
                                              "minimum",
                                              "maximum",
                                              "exclusiveMinimum",
                                              "exclusiveMaximum",
                                              "multipleOf",
                                              "minLength",
                                              "maxLength",
                                              "pattern",
                                              "minItems",
                                              "maxItems" };
    buffer_add_char(json, '{');
    for (size_t i = 0; i < COUNT_OF(annotations); i++)
        copy_keyword(json, shape, annotations[i], true);
    bool may_be_inline = put_targets(json, shape);
    for (size_t i = 0; !may_be_inline && i < COUNT_OF(assertions); i++)
        copy_keyword(json, shape, assertions[i], false);
    if (depth < MAX_DEPTH && json->length < MAX_BYTES) {
        put_members(json, shape, depth);
        put_inner(json, "items", shape, SHAPE_ELEMENTS, NO_TEXT, depth);
    }
    buffer_add_char(json, '}');
}

static void put_keys(struct buffer *json, const struct store *store)
{
    entry_list entries = { 0 };
    entry_list_add_served(&entries, &store->entries);
    json_open(json, "$defs", '{');
    json_open(json, "key", '{');
    json_put_string(json, "type", "string");
    json_open(json, "examples", '[');
    list_each (entry, &entries)
        if (entry_spelling(*entry)->key[0] != '*')
            json_put_string(json, NULL, entry_spelling(*entry)->key);
    buffer_add_string(json, "]}}");
    list_clear(&entries);
}

void editor_schema_write(struct buffer *json, const struct registry *registry,
                         const struct store_type *type)
{
    struct shape shape = shape_of(type->schema, &type->fields);
    write_shape(json, &shape, 0);
    bool has_type = json_member(buffer_text(json), TEXT("type")).data != NULL;
    /* Opens the object again, for what only the top has. */
    json->length--;
    if (!has_type)
        json_put_string(json, "type", "object");
    put_keys(json, &registry->stores[type->number]);
    buffer_add_char(json, '}');
    shape_clear(&shape);
}
