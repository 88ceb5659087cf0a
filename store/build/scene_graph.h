/* Which scenes take in which, for those that a build drafts and all that they reach. It follows
 * what the top file of each scene says, and not what they resolve to, so it does not depend on the
 * order of resolving.
 *
 * With A taking in B, and B taking in A and C, A and B are one group and C is another. A link lies
 * on a cycle if both its ends are in one group. */
#pragma once

#include "store/build/draft.h"

struct scene_link {
    struct scene_node *to;
    struct text path; /* As it stands in the scene that has the link. */
};

struct scene_node {
    struct item item;
    const struct definition *definition;
    LIST(struct scene_link) links;
    const struct scene_node *group; /* One of its members stands for it. */

    /* Of the search for groups. */
    size_t number;
    size_t lowest_reached;
    size_t links_followed;
};

struct scene_graph {
    struct table nodes;
};

void scene_graph_build(struct scene_graph *graph, const struct registry *next,
                       const draft_list *drafts);
void scene_graph_clear(struct scene_graph *graph);

/* NULL unless it is the top definition of a scene. */
const struct scene_node *scene_graph_find(const struct scene_graph *graph,
                                          const struct definition *definition);
