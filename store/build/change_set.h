/* The one way in for content: edits and the live registry give the next registry, and the list of
 * what differs. Building changes nothing that anyone else can see, so a change set can be dropped.
 */
#pragma once

#include "store/patches/stage.h"

/* One key that a client could see a difference in. `before` may be NULL, and `after` without
 * layers. */
struct change {
    const struct entry *before;
    const struct entry *after;
    bool is_loaded;
    bool is_removed;
};

static inline bool change_was_served(const struct change *change)
{
    return change->before && change->before->served;
}

static inline bool change_is_removal(const struct change *change)
{
    return change->is_removed;
}

/* Or its spelling. One that only comes from another pack now does not. */
static inline bool change_alters_value(const struct change *change)
{
    return change->is_removed ||
           (change->is_loaded &&
            (!change_was_served(change) ||
             !text_equal(change->before->value, change->after->value) ||
             strcmp(entry_spelling(change->before)->key, entry_spelling(change->after)->key) != 0));
}

static inline bool change_brings_failure(const struct change *change)
{
    return entry_has_failed_layer(change->after) &&
           !(change->before && entry_has_failed_layer(change->before));
}

struct change_set {
    struct shared shared;
    const struct registry *before;
    struct registry *next;
    /* False if no client could tell the two registries apart. Then the generation is the same. */
    bool is_visible;
    /* In load order of stores, then by folded key. It holds references. */
    LIST(struct change) all;
    struct patch_changes patches;
    /* The rest is borrowed. */
    entry_list loaded;  /* Served anew, with another value, or from another pack. */
    entry_list removed; /* As they were. */
    entry_list failed;  /* Rebuilt, with a layer that failed. */
    /* These two must be saved before the commit. */
    LIST(const struct numbered *) new_indexes;
    LIST(const struct numbered *) renamed_indexes;
    problem_view new_problems;
};

struct change_set *change_set_build(const struct registry *live, const struct edits *edits);

/* For a registry that was built some other way, on the rules and numbers of `live`. It leaves the
 * generation to the caller. From generation 0, of which no client hears, it lists only the keys
 * with problems. */
struct change_set *change_set_between(const struct registry *live, struct registry *next);
