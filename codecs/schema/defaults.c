/* Finds and checks a schema's defaults once, so that a bad one is reported in the schema, and not
 * in each asset that takes it. */
#include "codecs/json/compare.h"
#include "codecs/json/steps.h"
#include "codecs/schema/filler.h"

enum {
    MAX_MISFITS = 50,
    MAX_GIVER_HOPS = 100,
};

struct survey {
    const struct schema *schema;
    node_list nodes; /* Those that can apply to a value, or a part of one. */
    struct table seen;
    size_t bytes_left;
    string_list *misfits;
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

static const struct schema_node *learn_giver(const struct schema_node *node, size_t hops);

/* With no value to choose a branch by, those that have a default must agree on it. */
static const struct schema_node *find_agreed_giver(const struct keyword *keyword, size_t hops)
{
    const struct schema_node *found = NULL;
    list_each (branch, &keyword->branches) {
        const struct schema_node *giver = learn_giver(branch->node, hops);
        if (found && giver && !json_equivalent(found->default_value, giver->default_value))
            return NULL;
        found = found ? found : giver;
    }
    return found;
}

static const struct schema_node *learn_giver(const struct schema_node *node, size_t hops)
{
    if (node->knows_giver || hops > MAX_GIVER_HOPS)
        return node->giver;
    struct schema_node *learner = (struct schema_node *)node;
    learner->knows_giver = true;
    if (node->default_value.data)
        return learner->giver = node;
    list_each (keyword, &node->keywords) {
        if (is_union(keyword) && !node->giver)
            learner->giver = find_agreed_giver(keyword, hops + 1);
        else if (keyword->kind == KEYWORD_REF || keyword->kind == KEYWORD_ALL_OF)
            list_each (branch, &keyword->branches)
                if (learn_giver(branch->node, hops + 1))
                    learner->giver = branch->node->giver;
    }
    return node->giver;
}

/* A member that it lacks may get a default from another subschema, so that is left to the asset. */
static bool check_fit(const struct schema *schema, const struct schema_node *node,
                      struct text value, struct error *error)
{
    violation_list violations = { 0 };
    node_validate(schema, node, value, &violations);
    list_each (violation, &violations) {
        if (violation->is_absence || error->message)
            continue;
        path_steps steps = { 0 };
        struct buffer field = { 0 };
        json_steps_to(&steps, value, violation->at);
        json_steps_write(&field, &steps);
        error_set(error, "%s%sthis default %s", buffer_string(&field), field.length ? " in " : "",
                  violation->message);
        buffer_clear(&field);
        list_clear(&steps);
    }
    violations_clear(&violations);
    return !error->message;
}

/* Generated schemas say "not set" with null, or with a number past the bounds, such as -1. Another
 * type is a slip. What only an inner default spoils is left to that default's own check. */
static void judge(struct survey *survey, const struct branch *place,
                  const struct schema_node *giver, struct text filled)
{
    const struct schema_node *node = place->node;
    struct text given = giver->default_value;
    struct error misfit = { 0 };
    struct error when_filled = { 0 };
    if (!check_fit(survey->schema, node, given, &misfit) &&
        !check_fit(survey->schema, node, filled, &when_filled)) {
        ((struct schema_node *)node)->refuses_default = true;
        if (place->name.data)
            error_set(&misfit, "%s (for the member %.*s)", misfit.message, TEXT_SHOWN(place->name));
        if (!is_json_null(given) && is_for_another_type(node, given)) {
            error_set(survey->error, "%s", misfit.message);
        } else if (survey->misfits->count < MAX_MISFITS) {
            node_place_error(giver, given.data, &misfit);
            list_add(survey->misfits, xstrdup(misfit.message));
        }
    }
    error_clear(&misfit);
    error_clear(&when_filled);
}

static bool check_default(struct survey *survey, const struct branch *place)
{
    const struct schema_node *node = place->node;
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
        judge(survey, place, giver, buffer_text(&value));
    survey->bytes_left -= status == FILL_DONE ? value.length : 0;
    buffer_clear(&value);
    return !survey->error->message ||
           node_place_error(giver ? giver : node,
                            giver ? giver->default_value.data : node->body.data, survey->error);
}

bool schema_prepare_defaults(const struct schema *schema, string_list *misfits, struct error *error)
{
    struct survey survey = {
        .schema = schema, .bytes_left = MAX_DEFAULT_BYTES, .misfits = misfits, .error = error
    };
    LIST(const struct branch *) places = { 0 }; /* Those of members, and of a tuple's elements. */
    reach(&survey, schema->root);
    for (size_t i = 0; i < survey.nodes.count; i++) {
        const struct schema_node *node = survey.nodes.items[i];
        learn_giver(node, 0);
        list_each (keyword, &node->keywords) {
            list_each (branch, &keyword->branches) {
                if (can_give_defaults(keyword->kind))
                    reach(&survey, branch->node);
                if (keyword->kind == KEYWORD_PROPERTIES || keyword->kind == KEYWORD_PREFIX_ITEMS)
                    list_add(&places, branch);
            }
        }
    }
    bool ok = true;
    list_each (place, &places)
        ok = ok && check_default(&survey, *place);
    list_clear(&places);
    list_clear(&survey.nodes);
    table_clear(&survey.seen);
    return ok;
}
