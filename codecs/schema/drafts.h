/* The older drafts say much the same in other words, so their keywords are read as those of
 * 2020-12.
 *
 *     draft 7    {"items": [A, B], "additionalItems": C}
 *     2020-12    {"prefixItems": [A, B], "items": C}
 */
#pragma once

#include "codecs/schema/nodes.h"

/* The dynamic anchor that $recursiveAnchor sets. No schema can write this name. */
#define RECURSIVE_ANCHOR TEXT("\"")

/* The draft that a value of $schema names, or else `otherwise`. */
enum draft draft_named(struct text uri, enum draft otherwise);

/* Its $id, as its draft has that, or none. */
struct text draft_find_id(const struct schema_node *node);

/* Fills in the keywords that the node's draft knows, by kind, and without their branches. */
void draft_list_keywords(struct schema_node *node);
