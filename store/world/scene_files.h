/* The files that a scene and its sub-scenes name, by the field rules of their stores. */
#pragma once

#include "store/registry.h"

struct scene_files {
    struct shared shared;
    string_list paths; /* Sorted. Each is valid, and may name a sub-asset. */
};

struct scene_files *scene_files_new(const struct registry *registry, const struct entry *scene);
