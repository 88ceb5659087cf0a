/* The `components` setting. */
#include "config/sections.h"

#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "codecs/scene/component.h"

#define COMPONENT(member) offsetof(struct component_type, member)

const struct setting component_settings[] = {
    { "defaults", read_json_object, COMPONENT(defaults),
      .summary = "The value of each field that is left out." },
    { "schema", read_schema, COMPONENT(schema),
      .summary = "A JSON Schema for the component with its defaults. Without one, each field must "
                 "be of its default's kind." },
    { "files", read_strings, COMPONENT(files),
      .summary = "The fields that are paths under `Common/`. They are checked, and preloaded." },
    { "aliases", read_json_object, COMPONENT(aliases),
      .summary = "`other: field`: other names for fields that have a default." },
    { 0 },
};

static const struct schema *derive_schema(struct text defaults)
{
    struct buffer json = { 0 };
    struct error unused = { 0 };
    buffer_add_string(&json, "{\"properties\":{");
    for (struct json_cursor field = json_enter(defaults); json_step(&field);) {
        json_put_escaped(&json, field.name);
        buffer_add_char(&json, '{');
        if (!is_json_null(field.value))
            json_put_string(&json, "type", json_type_name(field.value));
        buffer_add_char(&json, '}');
    }
    buffer_add_string(&json, "}}");
    const struct schema *schema = schema_compile(
        &(struct schema_source){ "defaults", "/defaults", buffer_text(&json) }, &unused);
    error_clear(&unused);
    buffer_clear(&json);
    return schema;
}

static bool check_aliases(struct yaml_file *file, const yaml_node_t *key,
                          const struct component_type *type)
{
    for (struct json_cursor alias = json_enter(text_of(type->aliases)); json_step(&alias);)
        if (!is_json_string(alias.value) ||
            !json_member(text_of(type->defaults), json_unquote(alias.value)).data)
            return yaml_fail(file, key, "the alias \"%.*s\" must name a field that has a default",
                             TEXT_SHOWN(alias.name));
    return true;
}

/* What they lack, each component has to give. */
static bool check_defaults(struct yaml_file *file, const yaml_node_t *key,
                           const struct component_type *type)
{
    violation_list violations = { 0 };
    bool ok = true;
    schema_validate(type->schema, text_of(type->defaults), &violations);
    list_each (violation, &violations)
        if (ok && violation->at != type->defaults && !violation->is_absence)
            ok = yaml_fail(file, key, "a default of %s does not fit its schema: it %s",
                           type->item.name.data, violation->message);
    violations_clear(&violations);
    return ok;
}

static bool add_type(struct yaml_file *file, const yaml_node_t *key, const yaml_node_t *value,
                     void *context)
{
    struct given one = *(const struct given *)context;
    if (!component_name_is_valid(yaml_text(key)))
        return yaml_fail(file, key, "a component needs a short name, without slashes or quotes");
    struct component_type *type = component_type_add(one.config->rules, yaml_text(key));
    one.value = value;
    if (!settings_read(&one, component_settings, type))
        return false;
    if (!type->schema && !(type->schema = derive_schema(text_of(type->defaults))))
        return yaml_fail(file, key, "limit: too many defaults");
    return check_aliases(file, key, type) && check_defaults(file, key, type);
}

bool read_components(const struct given *given)
{
    return yaml_each_pair(given->file, given->value, "components", add_type, (void *)given);
}
