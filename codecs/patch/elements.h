/* Finds the elements of an array by their value, or by that of one member. Searches by the same
 * member read the array once between them. */
#pragma once

#include "codecs/patch/tree.h"

struct element_finder {
    struct tree *tree;
    const tree_node_list *elements;
    /* Left zeroed. */
    bool is_filled;
    struct text field;
    LIST(struct hashed_element) by_hash;
};

/* At most `most` of those whose member `field` is equivalent to `wanted`, in order, for the caller
 * to clear. Without a field, the whole element is compared. */
tree_node_list elements_find(struct element_finder *finder, struct text field,
                             const struct tree_node *wanted, size_t most);
/* Also for when an element may have changed. */
void element_finder_clear(struct element_finder *finder);
