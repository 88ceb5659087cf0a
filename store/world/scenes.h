/* From a scene to a world, and back.
 *
 *     scene -> blueprint -> entities of a world -> scene */
#pragma once

#include "codecs/scene/scene.h"
#include "store/registry.h"
#include "store/world/world.h"

struct planned_entity {
    struct seed seed;
    size_t parent; /* The number of an earlier one. */
};

/* A scene with its sub-scenes expanded and its defaults filled in: all the work of loading it that
 * needs no world, and so can be done on any thread. */
struct blueprint {
    struct shared shared;
    LIST(struct planned_entity) entities; /* The first is the root. */
    size_t bytes;
    struct table types;  /* Of all its components. */
    struct table stores; /* The types of those that it was made from. */
};

/* NULL, with the error set, for a cycle, a sub-scene that is not served, or too much. */
struct blueprint *blueprint_new(const struct registry *registry, const struct entry *scene,
                                size_t max_bytes, struct error *error);

void scene_report_not_served(const struct registry *registry, struct scene_name name,
                             struct error *error);

/* The files that a scene and its sub-scenes name, by the field rules of their stores. */
struct scene_files {
    struct shared shared;
    string_list paths; /* Sorted. Each is valid, and may name a sub-asset. */
};

struct scene_files *scene_files_new(const struct registry *registry, const struct entry *scene);

/* Writes the JSON of the scene `own`, whose blueprint gives the same entities again. Fails if a
 * file could not hold it. */
bool world_write_scene(struct buffer *out, const struct ruleset *rules, const struct world *world,
                       struct scene_name own, struct error *error);
