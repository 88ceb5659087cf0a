/* One run of schema_fill, shared by the files that do it. */
#pragma once

#include "codecs/schema/fill.h"
#include "codecs/schema/visit.h"

enum {
    /* Looking through a list of subschemas is cheaper than applying them, but not free. */
    GLANCES_PER_STEP = 32
};

typedef LIST(const struct schema_node *) node_list;

struct filler {
    struct validator validator;
    const struct fill_options *options;
    struct buffer *out;
    struct text whole;
    struct fill_result result;
    /* The subschemas that apply to the value in hand, from its `first` on, and below them those of
     * the values around it. Of two defaults, the later one's wins. */
    node_list nodes;
    node_list open_defaults;           /* Those that the value in hand is a part of. */
    const struct schema_node *endless; /* An open default that has come up inside itself. */
    size_t nesting;
    size_t longest; /* That `out` has been. */
    /* While a branch is being chosen, the parts of its value are written again and again. */
    size_t open_choices;
    struct table known_parts;
    size_t known_bytes;
};

/* An object or array, while it is being written. */
struct sketch {
    struct text value;
    size_t first; /* Of its nodes. */
    size_t start; /* In `out`. */
    const char *inexact_before;
    bool is_current; /* Whether `out` has it as the present nodes make it. */
};

static inline bool filler_has_stopped(const struct filler *filler)
{
    return filler->validator.gave_up_at || filler->result.status != FILL_DONE || filler->endless;
}

static inline bool filler_spend(struct filler *filler, size_t steps)
{
    return validator_spend(&filler->validator, steps, filler->whole.data);
}

static inline bool is_union(const struct keyword *keyword)
{
    return keyword->kind == KEYWORD_ANY_OF || keyword->kind == KEYWORD_ONE_OF;
}

/* Whether a glance at its `type`, and that of what it refers to, rules the value out. */
bool is_for_another_type(const struct schema_node *node, struct text value);

/* Goes one level of recursion down, unless that is one too many. The caller takes it off again. */
bool filler_descend(struct filler *filler);
/* Adds a node, which may be NULL, after all that it takes in by $ref and allOf. */
void filler_add_node(struct filler *filler, size_t first, const struct schema_node *node);

/* With the defaults of the nodes so far. Borrowed until more is written. */
struct text filler_write_sketch(struct filler *filler, struct sketch *sketch);
/* Adds the branches that apply, of the nodes from `from` on. */
void filler_choose_branches(struct filler *filler, struct sketch *sketch, size_t from);
/* Whether the nodes from `first` on allow the number only as an integer. */
bool filler_demands_integer(struct filler *filler, size_t first, struct text number);

/* Like schema_fill, for a value that is absent. `*giver` gets the node whose default it is. */
struct fill_result fill_default(const struct schema *schema, const struct schema_node *node,
                                size_t max_bytes, struct buffer *out,
                                const struct schema_node **giver);
