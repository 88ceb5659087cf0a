/* Checks a schema's defaults once, so that a bad one is reported in the schema, and not in each
 * asset that takes it. */
#include "codecs/json/steps.h"
#include "codecs/schema/filler.h"

struct survey {
    const struct schema *schema;
    node_list nodes; /* Those that can apply to a value, or a part of one. */
    struct table seen;
    size_t bytes_left;
    struct error *error;
};

static void reach(struct survey *survey, const struct schema_node *node)
{
    if (!node || table_find_like(&survey->seen, &node->item))
        return;
    table_add_name(&survey->seen, node->item.name);
    list_add(&survey->nodes, node);
}

static bool can_give_defaults(enum keyword_kind kind)
{
    return kind != KEYWORD_DEFS && kind != KEYWORD_DEFINITIONS && kind != KEYWORD_NOT &&
           kind != KEYWORD_IF && kind != KEYWORD_CONTAINS && kind != KEYWORD_PROPERTY_NAMES;
}

/* A member that it lacks may get a default from another subschema, so that is left to the asset. */
static void check_fit(struct survey *survey, const struct schema_node *node, struct text value)
{
    violation_list violations = { 0 };
    node_validate(survey->schema, node, value, &violations);
    list_each (violation, &violations) {
        if (violation->is_absence || survey->error->message)
            continue;
        path_steps steps = { 0 };
        struct buffer field = { 0 };
        json_steps_to(&steps, value, violation->at);
        json_steps_write(&field, &steps);
        error_set(survey->error, "%s%sthis default %s", buffer_string(&field),
                  field.length ? " in " : "", violation->message);
        buffer_clear(&field);
        list_clear(&steps);
    }
    violations_clear(&violations);
}

static bool check_default(struct survey *survey, const struct schema_node *node)
{
    struct buffer value = { 0 };
    const struct schema_node *giver;
    enum fill_status status =
        fill_default(survey->schema, node, survey->bytes_left, &value, &giver).status;
    if (status == FILL_TOO_LARGE)
        error_set(survey->error, "limit: the defaults come to more than %zu bytes",
                  MAX_DEFAULT_BYTES);
    else if (status == FILL_GAVE_UP)
        error_set(survey->error, "limit: finding the defaults takes too long: a pattern "
                                 "backtracks, or the schema loops");
    else if (giver)
        check_fit(survey, node, buffer_text(&value));
    survey->bytes_left -= status == FILL_DONE ? value.length : 0;
    buffer_clear(&value);
    return !survey->error->message ||
           node_place_error(giver ? giver : node,
                            giver ? giver->default_value.data : node->body.data, survey->error);
}

bool schema_check_defaults(const struct schema *schema, struct error *error)
{
    struct survey survey = { .schema = schema, .bytes_left = MAX_DEFAULT_BYTES, .error = error };
    bool ok = true;
    reach(&survey, schema->root);
    for (size_t i = 0; ok && i < survey.nodes.count; i++) {
        const struct schema_node *node = survey.nodes.items[i];
        list_each (keyword, &node->keywords) {
            bool names_parts =
                keyword->kind == KEYWORD_PROPERTIES || keyword->kind == KEYWORD_PREFIX_ITEMS;
            list_each (branch, &keyword->branches) {
                if (can_give_defaults(keyword->kind))
                    reach(&survey, branch->node);
                ok = ok && (!names_parts || check_default(&survey, branch->node));
            }
        }
    }
    list_clear(&survey.nodes);
    table_clear(&survey.seen);
    return ok;
}
