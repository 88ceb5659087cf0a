/* A review runs the game's checks over a build that is done. It only adds problems, and never
 * changes what is served. It costs what changed: a file is checked again when it is saved, or when
 * something changes that its last check looked up. */
#pragma once

#include "store/build/change_set.h"

void review_changes(struct change_set *changes, const struct edits *edits);
