/* The ways in which a pending layer is decided. Until then, its `resolved` is the last good value
 * that its pack had for the key. */
#pragma once

#include "codecs/asset/merge.h"
#include "store/build/budget.h"

struct evaluation {
    const struct registry *registry;
    struct merge *merge;
    struct budget *budget;
    const struct entry *entry;
    struct layer *layer;
    /* Each may be NULL. */
    const struct layer *container;
    const struct layer *parent;
    const struct problem *parent_failure;
};

/* Makes the layer good or failed. */
void layer_evaluate(const struct evaluation *evaluation);

void layer_fail(struct layer *layer, const struct problem *cause, const struct ruleset *rules);
void layer_hold(struct layer *layer, const struct problem *cause);
void layer_withdraw(struct layer *layer, const struct problem *cause);
void layer_shadow(struct layer *layer, const struct layer *rival);
