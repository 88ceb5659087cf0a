/* A scene with its sub-scenes expanded and its defaults filled in: all the work of loading it that
 * needs no world, and so can be done on any thread. */
#pragma once

#include "codecs/scene/scene.h"
#include "store/registry.h"
#include "store/world/seed.h"

struct planned_entity {
    struct seed seed;
    size_t parent; /* The number of an earlier one. */
};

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
