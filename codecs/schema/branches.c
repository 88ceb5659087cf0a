/* Finds the subschemas that apply to a value that is being filled. */
#include "codecs/json/decode.h"
#include "codecs/schema/document.h"
#include "codecs/schema/filler.h"
#include "codecs/schema/keywords.h"

enum {
    /* So that a default at the deepest level still leaves a value that can be stored. */
    MAX_NESTING = MAX_STORED_DEPTH - MAX_SCHEMA_NESTING,
};

bool filler_descend(struct filler *filler)
{
    if (filler->nesting >= MAX_NESTING)
        return validator_give_up(&filler->validator, filler->whole.data);
    filler->nesting++;
    return true;
}

/* Only the outermost use of a resource decides a dynamic reference, so each is listed once. */
static void enter_resource(struct validator *validator, const struct schema_resource *resource)
{
    list_each (entered, &validator->dynamic_scope)
        if (*entered == resource)
            return;
    list_add(&validator->dynamic_scope, resource);
}

void filler_add_node(struct filler *filler, size_t first, const struct schema_node *node)
{
    struct validator *validator = &filler->validator;
    if (!node || !filler_spend(filler, 1 + (filler->nodes.count - first) / GLANCES_PER_STEP))
        return;
    for (size_t i = first; i < filler->nodes.count; i++)
        if (filler->nodes.items[i] == node)
            return;
    if (!filler_descend(filler))
        return;
    if (validator->schema->pool->has_dynamic_references)
        enter_resource(validator, node->resource);
    list_each (keyword, &node->keywords) {
        if (keyword->kind == KEYWORD_DYNAMIC_REF)
            filler_add_node(filler, first, dynamic_target(validator, keyword->branches.items));
        else if (keyword->kind == KEYWORD_REF || keyword->kind == KEYWORD_ALL_OF)
            list_each (branch, &keyword->branches)
                filler_add_node(filler, first, branch->node);
    }
    list_add(&filler->nodes, node);
    filler->nesting--;
}

/* `node` has an `if`. */
static const struct schema_node *find_consequence(struct filler *filler,
                                                  const struct schema_node *node, struct text value)
{
    bool holds = validator_accepts(&filler->validator, node_subschema(node, KEYWORD_IF), value);
    return node_subschema(node, holds ? KEYWORD_THEN : KEYWORD_ELSE);
}

bool is_for_another_type(const struct schema_node *node, struct text value)
{
    for (size_t hops = 0; node && hops < MAX_SHORTCUT_HOPS;
         hops++, node = node_subschema(node, KEYWORD_REF)) {
        const struct keyword *type = node_keyword(node, KEYWORD_TYPE);
        if (type && !types_admit(type->value, value))
            return true;
    }
    return false;
}

/* The branches that no glance rules out. No default could make one of the others fit. */
static node_list list_possible(struct filler *filler, const struct keyword *keyword,
                               struct text value)
{
    node_list possible = { 0 };
    struct visit visit = visit_open(&filler->validator, NULL, value);
    list_each (branch, &keyword->branches)
        if (!is_for_another_type(branch->node, value) && !visit_rules_out(&visit, branch->node))
            list_add(&possible, branch->node);
    visit_close(&visit);
    return possible;
}

/* Notes a branch that fits. The first settles an anyOf. A second settles a oneOf, for neither. */
static bool settles(const struct keyword *keyword, const struct schema_node *branch,
                    const struct schema_node **found)
{
    *found = *found ? NULL : branch;
    return !*found || keyword->kind == KEYWORD_ANY_OF;
}

/* The first that fits, or for a oneOf the only one. NULL if there is none. */
static const struct schema_node *find_fit(struct filler *filler, const struct keyword *keyword,
                                          const node_list *branches, struct text value)
{
    const struct schema_node *found = NULL;
    list_each (branch, branches)
        if (validator_accepts(&filler->validator, *branch, value) &&
            settles(keyword, *branch, &found))
            break;
    return found;
}

static void take_branch(struct filler *filler, struct sketch *sketch,
                        const struct schema_node *branch)
{
    size_t before = filler->nodes.count;
    filler_add_node(filler, sketch->first, branch);
    sketch->is_current = sketch->is_current && filler->nodes.count == before;
}

/* Whether the branch's own defaults make it the one that fits. */
static bool try_branch(struct filler *filler, struct sketch *sketch, const struct keyword *keyword,
                       const node_list *branches, const struct schema_node *branch)
{
    size_t node_count = filler->nodes.count;
    size_t scope_count = filler->validator.dynamic_scope.count;
    if (filler_has_stopped(filler) || !filler_descend(filler))
        return false;
    take_branch(filler, sketch, branch);
    filler_choose_branches(filler, sketch, node_count);
    struct text value = filler_write_sketch(filler, sketch);
    bool fits =
        !filler_has_stopped(filler) && validator_accepts(&filler->validator, branch, value) &&
        (keyword->kind == KEYWORD_ANY_OF || find_fit(filler, keyword, branches, value) == branch);
    filler->nesting--;
    filler->nodes.count = node_count;
    filler->validator.dynamic_scope.count = scope_count;
    sketch->is_current = false;
    return fits;
}

/* For a value that fits only with a branch's defaults. Of a oneOf, no guess is made between two. */
static const struct schema_node *try_branches(struct filler *filler, struct sketch *sketch,
                                              const struct keyword *keyword,
                                              const node_list *branches)
{
    const struct schema_node *found = NULL;
    list_each (branch, branches)
        if (try_branch(filler, sketch, keyword, branches, *branch) &&
            settles(keyword, *branch, &found))
            break;
    return found;
}

static void choose_of_union(struct filler *filler, struct sketch *sketch,
                            const struct keyword *keyword, struct text value)
{
    node_list possible = list_possible(filler, keyword, value);
    /* The only one counts even if it does not fit, so that no error asks for what has a default. */
    const struct schema_node *chosen =
        possible.count == 1 ? possible.items[0] : find_fit(filler, keyword, &possible, value);
    take_branch(filler, sketch, chosen ? chosen : try_branches(filler, sketch, keyword, &possible));
    list_clear(&possible);
}

static void choose_dependents(struct filler *filler, struct sketch *sketch,
                              const struct keyword *keyword, struct text value)
{
    struct visit visit = visit_open(&filler->validator, NULL, value);
    list_each (branch, &keyword->branches)
        if (visit_has_member(&visit, branch->name))
            take_branch(filler, sketch, branch->node);
    visit_close(&visit);
}

static void choose(struct filler *filler, struct sketch *sketch, const struct schema_node *node,
                   const struct keyword *keyword)
{
    struct text value = filler_write_sketch(filler, sketch);
    if (filler_has_stopped(filler) ||
        !filler_spend(filler, steps_to_read(value) + keyword->branches.count / GLANCES_PER_STEP))
        return;
    if (is_union(keyword))
        choose_of_union(filler, sketch, keyword, value);
    else if (keyword->kind == KEYWORD_IF)
        take_branch(filler, sketch, find_consequence(filler, node, value));
    else
        choose_dependents(filler, sketch, keyword, value);
}

void filler_choose_branches(struct filler *filler, struct sketch *sketch, size_t from)
{
    filler->open_choices++;
    for (size_t i = from; i < filler->nodes.count; i++) {
        const struct schema_node *node = filler->nodes.items[i];
        list_each (keyword, &node->keywords)
            if (is_union(keyword) || keyword->kind == KEYWORD_IF ||
                keyword->kind == KEYWORD_DEPENDENT_SCHEMAS)
                choose(filler, sketch, node, keyword);
    }
    filler->open_choices--;
}

static bool each_fit_demands_integer(struct filler *filler, const struct keyword *keyword,
                                     struct text number)
{
    size_t first = filler->nodes.count;
    bool demands = false;
    if (!filler_descend(filler))
        return false;
    list_each (branch, &keyword->branches) {
        if (!validator_accepts(&filler->validator, branch->node, number))
            continue;
        filler_add_node(filler, first, branch->node);
        demands = filler_demands_integer(filler, first, number);
        filler->nodes.count = first;
        if (!demands)
            break;
    }
    filler->nesting--;
    return demands;
}

bool filler_demands_integer(struct filler *filler, size_t first, struct text number)
{
    for (size_t i = first; i < filler->nodes.count; i++) {
        const struct schema_node *node = filler->nodes.items[i];
        list_each (keyword, &node->keywords) {
            if (keyword->kind == KEYWORD_TYPE && text_contains(keyword->value, TEXT("integer")) &&
                !text_contains(keyword->value, TEXT("number")))
                return true;
            if (is_union(keyword) && each_fit_demands_integer(filler, keyword, number))
                return true;
            if (keyword->kind == KEYWORD_IF)
                filler_add_node(filler, first, find_consequence(filler, node, number));
        }
    }
    return false;
}
