#include "store/build/evaluate.h"

#include "codecs/asset/tags.h"
#include "codecs/game/outline.h"
#include "codecs/json/scan.h"
#include "store/build/references.h"

/* Comes last, because other threads read a layer as soon as it is decided. */
static void decide(struct layer *layer, enum layer_state state, const struct problem *cause)
{
    layer->cause = shared_ref(cause);
    atomic_store_explicit(&layer->state, (uint8_t)state, memory_order_release);
}

static bool is_read_again(const struct definition *old, const struct definition *now)
{
    bool is_same = old != now && old->child_count == now->child_count &&
                   text_equal(text_of(old->source->file), text_of(now->source->file)) &&
                   text_equal(definition_body(old), definition_body(now)) &&
                   strcmp(old->key, now->key) == 0;
    for (uint32_t i = 0; is_same && i < old->child_count; i++)
        is_same = asset_id_equal(old->children[i].id, now->children[i].id);
    return is_same;
}

void layer_fail(struct layer *layer, const struct problem *cause, const struct ruleset *rules)
{
    /* What becomes of its inline assets must follow from its text, and not from whether that was
     * read twice, which a restart could not tell. */
    if (layer->resolved.value && is_read_again(layer->resolved.definition, layer->definition)) {
        definition_unref(layer->resolved.definition);
        layer->resolved.definition = definition_ref(layer->definition);
    }
    layer->resolved.is_stale = true;
    if (rules->on_error == ON_ERROR_DROP || !layer->resolved.value)
        resolved_clear(&layer->resolved);
    decide(layer, LAYER_FAILED, cause);
}

void layer_hold(struct layer *layer, const struct problem *cause)
{
    layer->resolved.is_stale = true;
    decide(layer, LAYER_HELD, cause);
}

void layer_withdraw(struct layer *layer, const struct problem *cause)
{
    resolved_clear(&layer->resolved);
    decide(layer, LAYER_ABSENT, cause);
}

void layer_shadow(struct layer *layer, const struct layer *winner)
{
    resolved_clear(&layer->resolved);
    decide(layer, LAYER_SHADOWED, NULL);
    if (layer->is_retired)
        return;
    const struct definition *loser = layer->definition;
    const char *file = winner->definition->source->file;
    layer_add_problem(
        layer,
        definition_problem(loser, PROBLEM_DUPLICATE_KEY,
                           loser->container ? definition_body(loser).data : NULL, NULL,
                           "%s \"%s\" is defined twice in this pack; this one is ignored, and "
                           "the one in %s is used",
                           loser->type->name, loser->key, file ? file : "the configuration"));
}

static struct problem *describe_missing_super(const struct evaluation *evaluation, const char *at)
{
    const struct definition *definition = evaluation->layer->definition;
    const struct layer *top = &evaluation->entry->layers[evaluation->entry->layer_count - 1];
    while (top->is_retired)
        top--;
    struct buffer hint = { 0 };
    if (top->rank > evaluation->layer->rank)
        buffer_format(&hint, "; %s has one, but comes later in the pack order",
                      layer_pack(top).data);
    struct problem *problem =
        definition_problem(definition, PROBLEM_PARENT_MISSING, at, NULL,
                           "no pack below %s has the %s \"%s\" for \"super\" to inherit from%s",
                           definition->source->pack->data, definition->type->name, definition->key,
                           buffer_string(&hint));
    buffer_clear(&hint);
    return problem;
}

static struct problem *as_missing_parent(struct problem *problem, const struct ruleset *rules,
                                         const struct definition *definition)
{
    problem->wanted_store = xstrdup(definition->type->name);
    if (rules->partial)
        problem_excuse(problem);
    return problem;
}

struct problem *describe_unknown_parent(const struct ruleset *rules,
                                        const struct definition *definition)
{
    struct problem *problem =
        definition_problem(definition, PROBLEM_PARENT_MISSING, definition_parent_token(definition),
                           NULL, "no %s \"%.*s\" to inherit from", definition->type->name,
                           TEXT_SHOWN(text_of(definition->parent_key)));
    problem->wanted = xstrdup(definition->parent_key);
    return as_missing_parent(problem, rules, definition);
}

static struct problem *describe_missing_parent(const struct evaluation *evaluation)
{
    const struct ruleset *rules = evaluation->registry->rules;
    const struct definition *definition = evaluation->layer->definition;
    const char *at = definition_parent_token(definition);
    if (entry_is_defined(registry_find_parent(evaluation->registry, definition)))
        return definition_problem(definition, PROBLEM_PARENT_MISSING, at, NULL,
                                  "%s \"%s\" is written inline, but never becomes an asset: its "
                                  "container is an ignored duplicate, or has another Type",
                                  definition->type->name, definition->parent_key);
    return definition->parent_kind == PARENT_SUPER
               ? as_missing_parent(describe_missing_super(evaluation, at), rules, definition)
               : describe_unknown_parent(rules, definition);
}

static bool parent_is_outlined(const struct evaluation *evaluation)
{
    const struct definition *definition = evaluation->layer->definition;
    enum parent_kind kind = definition->parent_kind;
    return !evaluation->parent && (kind == PARENT_KEY || kind == PARENT_SUPER) &&
           outline_has_key(evaluation->registry->rules->outline, definition->type,
                           text_of(kind == PARENT_KEY ? definition->parent_key : definition->key));
}

static struct problem *find_parent_problem(const struct evaluation *evaluation)
{
    const struct definition *definition = evaluation->layer->definition;
    size_t longest = evaluation->registry->rules->limits.parent_chain;
    if (definition->parent_kind == PARENT_MALFORMED) {
        struct text parent = json_member(definition_body(definition), TEXT("Parent"));
        return definition_problem(definition, PROBLEM_FIELD_TYPE, parent.data, NULL,
                                  "Parent must be one key in quotes, not %s",
                                  json_kind_name(parent));
    }
    if (evaluation->parent && evaluation->parent->resolved.chain_length >= longest)
        return definition_problem(
            definition, PROBLEM_LIMIT, definition_parent_token(definition), NULL,
            "the chain of parents is longer than %zu (limits.parent_chain)", longest);
    if (!evaluation->parent && definition->parent_kind != PARENT_NONE &&
        !definition->parent_is_implied && !parent_is_outlined(evaluation))
        return describe_missing_parent(evaluation);
    return NULL;
}

/* Most values equal their source, or what they were before. */
static const struct blob *share_value(const struct layer *layer, struct text value)
{
    const struct blob *source = source_document(layer->definition->source).json;
    if (text_equal(blob_text(source), value))
        return shared_ref(source);
    if (text_equal(blob_text(layer->resolved.value), value))
        return shared_ref(layer->resolved.value);
    return blob_new(value);
}

static bool is_excused(const struct layer *layer)
{
    list_each (problem, layer_problems(layer))
        if ((*problem)->excused)
            return true;
    return false;
}

static bool builds_on_incomplete(const struct evaluation *evaluation)
{
    const struct definition *definition = evaluation->layer->definition;
    if (evaluation->parent && evaluation->parent->resolved.is_incomplete)
        return true;
    return evaluation->container && evaluation->container->resolved.is_incomplete &&
           (definition->is_generated || definition_takes_container_tags(definition));
}

static void adopt_value(const struct evaluation *evaluation, bool is_short)
{
    struct layer *layer = evaluation->layer;
    const struct layer *parent = evaluation->parent;
    const struct merge *merge = evaluation->merge;
    /* A value built on a stale one is not what the files alone would give either. */
    const struct problem *stale_cause = parent ? parent->cause : NULL;
    if (!stale_cause && evaluation->container)
        stale_cause = evaluation->container->cause;
    const struct patched *patched = layer->definition->source->extras->patched;
    if (!stale_cause && patched)
        stale_cause = patched->stale_cause;
    struct resolved resolved = {
        .value = share_value(layer, buffer_text(&merge->value)),
        .definition = definition_ref(layer->definition),
        .chain_length =
            (parent ? parent->resolved.chain_length + (layer_is_patch(layer) ? 0U : 1U) : 0) &
            LONGEST_CHAIN,
        .patch_count =
            (layer_is_patch(layer) ? (parent ? parent->resolved.patch_count : 0U) + 1 : 0) &
            MOST_PATCHES,
        .has_parent = parent != NULL,
        .lacks_ancestor = is_short,
        .is_stale = stale_cause != NULL,
        .is_incomplete = (patched && patched->is_incomplete) || is_excused(layer) ||
                         builds_on_incomplete(evaluation) || parent_is_outlined(evaluation),
    };
    resolved_attach(&resolved, merge_real_children(merge), buffer_text(evaluation->typed));
    resolved_clear(&layer->resolved);
    layer->resolved = resolved;
    decide(layer, LAYER_GOOD, stale_cause);
}

static const struct blob *value_of(const struct layer *layer)
{
    return layer ? layer->resolved.value : NULL;
}

static bool lacks_ancestor(const struct layer *layer)
{
    return layer && layer->resolved.lacks_ancestor;
}

/* NULL for a value that is not too large. */
static struct problem *describe_excess(const struct evaluation *evaluation)
{
    const struct definition *definition = evaluation->layer->definition;
    struct text value = buffer_text(&evaluation->merge->value);
    size_t largest = evaluation->registry->rules->limits.file_bytes;
    if (value.length > largest)
        return definition_problem(
            definition, PROBLEM_LIMIT, definition_body(definition).data, NULL,
            "with what it inherits, the value is larger than %zu bytes (limits.file_bytes)",
            largest);
    struct text group = tags_find_oversized(value);
    return group.data ? definition_problem(
                            definition, PROBLEM_LIMIT, definition_body(definition).data, NULL,
                            "the name of the tag group \"%.*s\" is longer than %d "
                            "bytes, so its limit is %d values",
                            TEXT_SHOWN(group), LONG_TAG_GROUP_BYTES, MAX_VALUES_OF_LONG_TAG_GROUP)
                      : NULL;
}

static const struct problem *check_value(const struct evaluation *evaluation, bool is_whole)
{
    struct layer *layer = evaluation->layer;
    const struct problem *failure =
        references_check(evaluation->registry, evaluation->merge, layer, is_whole);
    struct problem *excess = describe_excess(evaluation);
    if (excess) {
        layer_add_problem(layer, excess);
        return excess;
    }
    if (layer->definition->type->typed) {
        const struct problem *unfilled = defaults_fill(evaluation, is_whole);
        if (unfilled)
            return unfilled;
        const struct problem *dangling = defaults_check(evaluation);
        failure = failure ? failure : dangling;
    }
    const struct problem *violation = conformance_check(evaluation, is_whole);
    failure = failure ? failure : violation;
    return failure ? failure : sub_scenes_check(evaluation);
}

/* An inline asset that takes its container's parent lacks it when the container does. */
static bool is_short_of_ancestor(const struct evaluation *evaluation)
{
    const struct definition *definition = evaluation->layer->definition;
    if (evaluation->parent)
        return lacks_ancestor(evaluation->parent);
    return definition->parent_is_implied ? lacks_ancestor(evaluation->container)
                                         : definition->parent_kind != PARENT_NONE;
}

static const struct problem *evaluate_asset(const struct evaluation *evaluation,
                                            struct inheritance inheritance)
{
    struct layer *layer = evaluation->layer;
    bool parent_failed = !evaluation->parent && evaluation->parent_failure;
    struct problem *problem = parent_failed ? NULL : find_parent_problem(evaluation);
    if (problem) {
        problem->field = xstrdup("Parent");
        layer_add_problem(layer, problem);
    }
    /* Even without its parent, so that one run shows all that is wrong with the file. */
    merge_run(evaluation->merge, layer->definition, inheritance);
    const struct problem *failure =
        check_value(evaluation, !parent_failed && !is_short_of_ancestor(evaluation));
    if (parent_failed)
        return evaluation->parent_failure;
    return problem && !problem->excused ? problem : failure;
}

static const struct problem *evaluate_patch(const struct evaluation *evaluation)
{
    patching_run(evaluation);
    return check_value(evaluation, !lacks_ancestor(evaluation->parent));
}

/* Leaves the value in the merge. Returns the cause for the layer to fail, or NULL. */
static const struct problem *evaluate_within_budget(const struct evaluation *evaluation)
{
    struct layer *layer = evaluation->layer;
    struct budget *budget = evaluation->budget;
    const struct layer *parent = evaluation->parent;
    bool is_patch = layer_is_patch(layer);
    struct inheritance inheritance =
        is_patch ? (struct inheritance){ .parent = blob_text(value_of(parent)) }
                 : large_values_inheritance(evaluation->large_values, layer->definition,
                                            value_of(parent), value_of(evaluation->container));
    size_t inherited = inheritance.parent.length > inheritance.container_tags.length
                           ? inheritance.parent.length
                           : inheritance.container_tags.length;
    /* Before merging too, or thousands of copies would be made only to be refused. */
    const struct problem *failure =
        is_patch && parent ? budget_check_patch(budget, layer, &parent->resolved) : NULL;
    if (!failure && inherited)
        failure = budget_check(budget, layer, inherited);
    if (failure)
        return failure;
    failure = is_patch ? evaluate_patch(evaluation) : evaluate_asset(evaluation, inheritance);
    size_t copied = (parent ? evaluation->merge->value.length : 0) + evaluation->typed->length;
    if (!failure && copied)
        return budget_take(budget, layer, copied);
    if (inherited)
        budget_spend(budget, layer, evaluation->merge->value.length);
    return failure;
}

void layer_evaluate(const struct evaluation *evaluation)
{
    struct layer *layer = evaluation->layer;
    if (layer_is_patch(layer) && patching_skip(evaluation))
        return;
    evaluation->typed->length = 0;
    const struct problem *failure = source_failure(layer->definition->source);
    if (!failure)
        failure = evaluate_within_budget(evaluation);
    if (failure)
        layer_fail(layer, failure, evaluation->registry->rules);
    else
        adopt_value(evaluation, is_short_of_ancestor(evaluation));
}
