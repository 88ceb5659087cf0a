#include "store/build/allowance.h"

enum {
    OUTSIZED_BYTES = 256 << 10,
    OUTSIZED_SHARE = 8,
};

static enum value_class class_of(const struct definition *definition, size_t bytes)
{
    return bytes * definition->source->definition_count > OUTSIZED_BYTES ? VALUE_OUTSIZED
                                                                         : VALUE_USUAL;
}

void allowance_count(size_t totals[VALUE_CLASS_COUNT], const struct entry *entry, int change)
{
    for (uint32_t i = 0; entry && i < entry->layer_count; i++) {
        const struct resolved *resolved = &entry->layers[i].resolved;
        if (!resolved->value || !resolved->has_parent)
            continue;
        size_t bytes = resolved->value->length;
        totals[class_of(resolved->definition, bytes)] += (size_t)change * bytes;
    }
}

void allowance_init(struct allowance *allowance, const struct registry *next,
                    const draft_list *drafts)
{
    size_t totals[VALUE_CLASS_COUNT];
    memcpy(totals, next->inherited_bytes, sizeof totals);
    list_each (draft, drafts)
        allowance_count(totals, draft->old, -1);
    allowance->limit = next->rules->limits.inherited_bytes;
    for (size_t i = 0; i < VALUE_CLASS_COUNT; i++)
        atomic_init(&allowance->used[i], totals[i]);
    atomic_init(&allowance->refusal, NULL);
}

static size_t share_of(const struct allowance *allowance, enum value_class class)
{
    size_t outsized = allowance->limit / OUTSIZED_SHARE;
    return class == VALUE_OUTSIZED ? outsized : allowance->limit - outsized;
}

static const struct problem *refuse(struct allowance *allowance, struct layer *layer,
                                    enum value_class class)
{
    struct problem *earlier = atomic_load(&allowance->refusal);
    if (earlier)
        return earlier;
    const struct definition *definition = layer->definition;
    struct problem *problem = definition_problem(
        definition, PROBLEM_LIMIT, definition_parent_token(definition), NULL,
        "with what this inherits, the %svalues that have a parent come to more than %zu bytes "
        "(their share of limits.inherited_bytes)",
        class == VALUE_OUTSIZED ? "outsized " : "", share_of(allowance, class));
    if (!atomic_compare_exchange_strong(&allowance->refusal, &earlier, problem)) {
        shared_unref(problem);
        return earlier;
    }
    list_add(&layer->problems, problem);
    return problem;
}

const struct problem *allowance_check(struct allowance *allowance, struct layer *layer,
                                      size_t bytes)
{
    enum value_class class = class_of(layer->definition, bytes);
    return atomic_load(&allowance->used[class]) + bytes > share_of(allowance, class)
               ? refuse(allowance, layer, class)
               : NULL;
}

const struct problem *allowance_take(struct allowance *allowance, struct layer *layer, size_t bytes)
{
    const struct problem *refusal = allowance_check(allowance, layer, bytes);
    /* Each thread may go over by one value. */
    if (!refusal)
        atomic_fetch_add(&allowance->used[class_of(layer->definition, bytes)], bytes);
    return refusal;
}
