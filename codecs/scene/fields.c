/* The field rules that every store of scenes has. */
#include "codecs/scene/component.h"
#include "codecs/scene/scene.h"

#define ENTITIES "scene.entities"

static struct field_node *reach(struct store_type *type, const char *path)
{
    struct error unused = { 0 };
    return field_node_reach(&type->fields, text_of(path), &unused);
}

/* NULL if the configuration has a rule of its own for the field. */
static struct field_rule *free_rule(struct field_node *components, struct text component,
                                    struct text field)
{
    struct field_rule *rule =
        &field_node_member(field_node_member(components, component), field)->rule;
    return rule->role == ROLE_NONE ? rule : NULL;
}

void scene_prepare_store(const struct ruleset *rules, struct store_type *store)
{
    struct field_node *components = reach(store, ENTITIES "[].components");
    reach(store, ENTITIES "[].children")->same_as = reach(store, ENTITIES);
    struct field_rule *rule = free_rule(components, SCENE_ROOT, TEXT("scene_path"));
    if (rule) {
        rule->role = ROLE_REF;
        rule->target = store;
        rule->is_of_scene = true;
    }
    table_each (const struct component_type, type, &rules->components) {
        list_each (field, &type->files) {
            if (!(rule = free_rule(components, type->item.name, text_of(*field))))
                continue;
            rule->role = ROLE_FILE;
            rule->is_of_scene = true;
        }
    }
}
