/* A value that one patch after another changes in place, and in which each part knows where it was
 * written. A part stays a run of its file's text until a patch reaches into it. */
#pragma once

#include "codecs/asset/authors.h"
#include "codecs/json/scan.h"

struct origin {
    const struct json_file *file;
    const char *at; /* A token of it. */
};

typedef LIST(struct tree_node *) tree_node_list;

struct tree_node {
    struct text name; /* Escaped. None unless it is a member. */
    struct origin name_origin;
    /* None for a member that was deleted. Once it is open, only its first character counts. */
    struct text text;
    struct origin origin;
    bool is_open;
    tree_node_list parts;
    struct table by_name; /* Of an object with many parts. */
};

/* Owns the nodes. The files must outlive it, unless it is given them to keep. Starts zeroed. */
struct tree {
    tree_node_list nodes;
    LIST(const void *) kept;
    size_t work; /* About the bytes that were read and allocated for it. */
};

#define MAX_TREE_WORK ((size_t)1 << 28)

static inline bool tree_is_spent(const struct tree *tree)
{
    return tree->work > MAX_TREE_WORK;
}

void tree_clear(struct tree *tree);
/* Takes over a reference to a shared object. */
void tree_keep(struct tree *tree, const void *object);

/* `text` is a part of the origin's file, or else all its tokens are placed at the origin. */
struct tree_node *tree_add(struct tree *tree, struct text text, struct origin origin);
struct tree_node *tree_add_file(struct tree *tree, const struct json_file *file);
void tree_set(struct tree_node *node, struct text text, struct origin origin);

/* The parts of an object or an array, deleted members among them. Any other value has none. */
tree_node_list *tree_open(struct tree *tree, struct tree_node *node);
/* NULL if it is no object, or lacks the member. Accepts NULL. */
struct tree_node *tree_member(struct tree *tree, struct tree_node *object, struct text name);
/* A new last member, without a value yet. */
struct tree_node *tree_add_member(struct tree *tree, struct tree_node *object, struct text name,
                                  struct origin name_origin);

/* As canonical JSON. It may be borrowed from `scratch`. */
struct text tree_text(struct tree *tree, const struct tree_node *node, struct buffer *scratch);

/* The same with the place of each token. Zeroed if the tree is spent. */
struct json_document tree_write(struct tree *tree, const struct tree_node *root,
                                passage_list *passages);

/* Makes `root` the value that `patch` has turned it into by other means. What is the same keeps its
 * origin, and what is new is placed where the patch has that text. */
void tree_become(struct tree *tree, struct tree_node *root, struct text value,
                 const struct json_file *patch);
