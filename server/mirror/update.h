/* Plans what one commit has changed, for a mirror that has the generation before it. */
#pragma once

#include "server/mirror/plan.h"
#include "store/build/change_set.h"

/* The rules must be the same on both sides of it. */
void update_plan(struct plan *plan, const struct change_set *changes);
