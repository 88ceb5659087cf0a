/* One run of a path over a value. Once it has failed it has no steps left, so every loop ends. */
#pragma once

#include "codecs/json/outline.h"
#include "codecs/jsonpath/tree.h"

/* What an absolute query in a filter selects is the same for each node that is tested. */
struct known_nodes {
    bool is_known;
    text_list nodes;
};

struct selection {
    const struct jsonpath *path;
    struct text root;
    json_outline outline;
    int64_t steps;
    size_t known_count;        /* Of all their nodes. */
    struct known_nodes *known; /* By the query's number. */
    /* The last pattern that came from the value. */
    struct text pattern;
    enum expression_kind pattern_kind;
    struct regex *regex;
    struct error error;
};

static inline bool selection_spend(struct selection *selection, size_t steps)
{
    selection->steps -= (int64_t)steps;
    return selection->steps >= 0;
}

/* select.c. Borrows the selection's nodes, or fills `room` for the caller to clear. */
const text_list *selection_query(struct selection *selection, const struct path_query *query,
                                 struct text current, text_list *room);
/* None unless it selects just one node. */
struct text selection_value(struct selection *selection, const struct path_query *query,
                            struct text current);
/* filter.c */
bool selection_test(struct selection *selection, const struct expression *test,
                    struct text current);
