#include "store/build/budget.h"

enum {
    OUTSIZED_BYTES = 256 << 10,
    OUTSIZED_SHARE = 8,
    MANY_PATCHES = 1000,
};

static enum value_class class_of(const struct definition *definition, size_t bytes)
{
    return bytes * definition->source->definition_count > OUTSIZED_BYTES ? VALUE_OUTSIZED
                                                                         : VALUE_USUAL;
}

void budget_count(size_t totals[VALUE_CLASS_COUNT], const struct entry *entry, int change)
{
    for (uint32_t i = 0; entry && i < entry->layer_count; i++) {
        const struct resolved *resolved = &entry->layers[i].resolved;
        size_t bytes = (resolved->has_parent ? blob_text(resolved->value).length : 0) +
                       (resolved->is_typed ? resolved_served(resolved).length : 0);
        if (bytes)
            totals[class_of(resolved->definition, bytes)] += (size_t)change * bytes;
    }
}

void budget_init(struct budget *budget, const struct registry *next, const draft_list *drafts)
{
    size_t totals[VALUE_CLASS_COUNT];
    memcpy(totals, next->inherited_bytes, sizeof totals);
    list_each (draft, drafts)
        budget_count(totals, draft->old, -1);
    budget->limit = next->rules->limits.inherited_bytes;
    for (size_t i = 0; i < VALUE_CLASS_COUNT; i++)
        atomic_init(&budget->used[i], totals[i]);
    atomic_init(&budget->refusal, NULL);
}

static size_t share_of(const struct budget *budget, enum value_class class)
{
    size_t outsized = budget->limit / OUTSIZED_SHARE;
    return class == VALUE_OUTSIZED ? outsized : budget->limit - outsized;
}

static const struct problem *refuse(struct budget *budget, struct layer *layer,
                                    enum value_class class)
{
    struct problem *earlier = atomic_load(&budget->refusal);
    if (earlier)
        return earlier;
    const struct definition *definition = layer->definition;
    struct problem *problem = definition_problem(
        definition, PROBLEM_LIMIT, definition_parent_token(definition), NULL,
        "with what this inherits, the %svalues that have a parent%s come to more than %zu bytes "
        "(their share of limits.inherited_bytes)",
        class == VALUE_OUTSIZED ? "outsized " : "", definition->type->typed ? " or defaults" : "",
        share_of(budget, class));
    if (!atomic_compare_exchange_strong(&budget->refusal, &earlier, problem)) {
        shared_unref(problem);
        return earlier;
    }
    layer_add_problem(layer, problem);
    return problem;
}

const struct problem *budget_check(struct budget *budget, struct layer *layer, size_t bytes)
{
    enum value_class class = class_of(layer->definition, bytes);
    return atomic_load(&budget->used[class]) + bytes > share_of(budget, class)
               ? refuse(budget, layer, class)
               : NULL;
}

const struct problem *budget_take(struct budget *budget, struct layer *layer, size_t bytes)
{
    const struct problem *refusal = budget_check(budget, layer, bytes);
    /* Each thread may go over by one value. */
    if (!refusal)
        atomic_fetch_add(&budget->used[class_of(layer->definition, bytes)], bytes);
    return refusal;
}

const struct problem *budget_check_patch(const struct budget *budget, struct layer *layer,
                                         const struct resolved *below)
{
    size_t share = share_of(budget, VALUE_OUTSIZED);
    if (below->patch_count < MANY_PATCHES || below->value->length <= share / below->patch_count)
        return NULL;
    struct problem *problem = definition_problem(
        layer->definition, PROBLEM_LIMIT, definition_body(layer->definition).data, NULL,
        "this asset has %u patches already, and a copy of its value for each "
        "comes to more than %zu bytes "
        "(their share of limits.inherited_bytes); join some of them in one file",
        below->patch_count, share);
    layer_add_problem(layer, problem);
    return problem;
}

void budget_spend(struct budget *budget, const struct layer *layer, size_t bytes)
{
    if (class_of(layer->definition, bytes) == VALUE_OUTSIZED)
        atomic_fetch_add(&budget->used[VALUE_OUTSIZED], bytes);
}
