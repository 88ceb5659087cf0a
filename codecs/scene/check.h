/* Checks the shape of a scene, and each component against its type. */
#pragma once

#include "codecs/model/ruleset.h"
#include "codecs/schema/schema.h"

/* Adds the first few dozen errors, and as many warnings. Without rules, components are not
 * checked. */
void scene_check(const struct ruleset *rules, struct text scene, violation_list *violations);
