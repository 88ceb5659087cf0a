/* The ways in which a pending layer is decided. Until then, its `resolved` is the last good value
 * that its pack had for the key. */
#pragma once

#include "codecs/asset/merge.h"
#include "codecs/asset/typing.h"
#include "store/build/budget.h"
#include "store/build/large_values.h"
#include "store/build/scene_graph.h"

struct evaluation {
    const struct registry *registry;
    struct merge *merge;
    struct buffer *typed; /* Empty unless what is to be served differs from the merge's value. */
    struct budget *budget;
    struct large_values *large_values;
    const struct scene_graph *scenes;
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
void layer_shadow(struct layer *layer, const struct layer *winner);

/* For a Parent that names a key which nothing defines. */
struct problem *describe_unknown_parent(const struct ruleset *rules,
                                        const struct definition *definition);

/* Decides a layer that never has a value of its own under `patch_rules: mods`: a patch of text, or
 * a file for which the result of patching stands in. Returns whether it is one. */
bool text_patches_decide(const struct registry *registry, struct layer *layer);

/* The steps of layer_evaluate that have a file of their own. */

/* Withdraws the layer of a patch that does not apply, with a note that says why. Returns whether it
 * did. */
bool patching_skip(const struct evaluation *evaluation);
/* Leaves the result in the evaluation's merge. */
void patching_run(const struct evaluation *evaluation);

/* Each check adds to the layer's problems, and returns the first that fails it, or NULL. */

/* Leaves the typed value in the evaluation. */
const struct problem *defaults_fill(const struct evaluation *evaluation, bool is_whole);
/* Of the keys and files that those defaults name. */
const struct problem *defaults_check(const struct evaluation *evaluation);
/* Without `is_whole`, a parent is missing that may have had the members that are. */
const struct problem *conformance_check(const struct evaluation *evaluation, bool is_whole);
const struct problem *sub_scenes_check(const struct evaluation *evaluation);

/* Warns of a number in the merge's value that is too large to be made an integer. */
void conformance_report_inexact(const struct evaluation *evaluation, const char *at);
