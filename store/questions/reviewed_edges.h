/* The edges that the game's checks found and no field rule knows of: those from and to roles,
 * translations, markup and prefabs. They have the form of any other edge. */
#pragma once

#include "store/registry.h"

/* Whether the layers below this one are no part of the served value. */
bool layer_hides_lower(const struct layer *layer);

/* NPCRole:Key, Translation:key, or a path from the top of a pack. False for any other address. */
bool reviewed_name_parse(const struct registry *registry, struct text address, struct name *out);

/* These add to an open array, whose elements begin at `start`, the edges that it lacks. */
void reviewed_add_uses(struct buffer *json, size_t start, const struct registry *registry,
                       const struct entry *entry);
void reviewed_add_users(struct buffer *json, size_t start, const struct registry *registry,
                        struct name name);

/* These write a whole array. */
bool reviewed_write_uses(struct buffer *json, const struct registry *registry, struct name name,
                         struct error *error);
bool reviewed_write_users(struct buffer *json, const struct registry *registry, struct name name,
                          struct error *error);
