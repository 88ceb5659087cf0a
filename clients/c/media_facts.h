/* From what MEDIA.INFO says to the structs of assetd.h, which borrow from it. Much of it is copied
 * from the glTF file unchecked, so a member of the wrong type counts as omitted. */
#pragma once

#include "assetd.h"

/* "" and 0 for what is omitted. */
const char *text_in(const json_t *facts, const char *member);
uint64_t number_in(const json_t *facts, const char *member);
bool text_in_is(const json_t *facts, const char *member, const char *text);

/* What the material's `textures` have in a slot, or NULL. */
const json_t *facts_slot(const json_t *material, enum assetd_slot slot);

/* These leave the pointers to other structs NULL. */
struct assetd_texture facts_texture(const json_t *facts, bool is_color);
struct assetd_material facts_material(const json_t *facts);
struct assetd_mesh facts_mesh(const json_t *facts);
struct assetd_primitive facts_primitive(const json_t *facts);
struct assetd_instance facts_instance(const json_t *node);
