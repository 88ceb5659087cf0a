/* Where the parts of a value were written: the layers that it is built from, nearest first. For a
 * patched child they are its patches, its own layer, its parent's patches, its parent, and so on.
 */
#pragma once

#include "codecs/json/steps.h"
#include "store/registry.h"

typedef LIST(const struct layer *) layer_list;

/* Adds `layer`, which may be NULL, and all that it starts from. */
void origins_list(layer_list *list, const struct registry *registry, const struct layer *layer);

/* The highest layer at or below `layer` that is not a patch, or else the put that made the asset.
 */
const struct layer *layer_base(const struct entry *entry, const struct layer *layer);

/* For a good layer of an inline asset: the layer whose value it was built in. */
const struct layer *layer_container(const struct registry *registry, const struct layer *layer);

/* One step into a definition's own text. In a patch, `name` is set to the member's, operator and
 * all. */
struct text origin_follow(const struct definition *definition, struct text own,
                          struct path_step step, struct text *name);

/* What a good layer would start from if `definition` were its text. May be NULL. */
const struct layer *layer_parent_for(const struct registry *registry, const struct layer *layer,
                                     const struct definition *definition);

/* For the result of patching, the definition in the target's own file, if that has one. */
const struct definition *definition_as_written(const struct definition *definition);

/* The file that a layer was written as, before any patch. NULL for an inline asset, and for one
 * that only patches make. */
const struct source *layer_own_file(const struct layer *layer);
