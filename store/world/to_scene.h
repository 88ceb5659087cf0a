/* A world as the JSON of a scene, from which a blueprint gives the same entities. */
#pragma once

#include "codecs/scene/scene.h"
#include "store/world/world.h"

/* `own` is the scene that it is to be. Fails if a file could not hold it. */
bool world_write_scene(struct buffer *out, const struct ruleset *rules, const struct world *world,
                       struct scene_name own, struct error *error);
