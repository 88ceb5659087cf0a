/* A component type gives a component its defaults, and checks it.
 *
 *     written    Camera {"fov":70}
 *     complete   Camera {"projection":"Perspective","fov_degrees":70,"near_plane":0.1,...} */
#pragma once

#include "codecs/model/ruleset.h"
#include "codecs/schema/schema.h"

#define SCENE_ROOT TEXT("SceneRoot")
#define TRANSFORM TEXT("Transform")
#define MAX_COMPONENT_NAME_BYTES 200

/* In a ruleset's `components`. */
struct component_type {
    struct item item; /* By name, with case. */
    const struct schema *schema;
    char *defaults;    /* A JSON object. */
    char *aliases;     /* Likewise, from other names of fields to their own. May be NULL. */
    string_list files; /* The fields that are paths under Common/. */
    bool is_builtin;   /* Then it has no fields but those of its defaults. */
};

typedef LIST(const struct component_type *) component_type_list;

/* Replaces any of that name. The type is borrowed, for the caller to describe. */
struct component_type *component_type_add(struct ruleset *rules, struct text name);
/* NULL for an unknown one. */
const struct component_type *component_type_find(const struct ruleset *rules, struct text name);
/* Sorted by name. */
void component_types_list(const struct ruleset *rules, component_type_list *out);
/* Fit to stand in a reference, and in JSON without escapes. */
bool component_name_is_valid(struct text name);

/* Both accept a NULL type, of which any value is complete and right. Null stands for {}. */
void component_complete(struct buffer *out, const struct component_type *type, struct text written);
/* Checks the complete value, and places the violations in `written`. */
void component_check(const struct component_type *type, struct text written,
                     violation_list *violations);

/* A Transform as it is between a file of [w, x, y, z] and a world. Any other value is copied. */
void transform_reorder(struct buffer *out, struct text transform, enum rotation_order wanted);

/* The types, as Markdown. */
void components_write_help(struct buffer *out, const struct ruleset *rules);
