/* Where changes were noticed, as a tree of names. The first level is the path of a pack. A hint
 * only says where to look: the scan decides what changed. */
#pragma once

#include "codecs/base/table.h"

struct hint {
    struct item item;
    bool is_whole; /* Look at everything from here down. */
    struct table children;
};

/* `path` is inside the pack, and empty for all of it. False if that was hinted already. */
bool hints_add(struct table *hints, struct text pack, struct text path);
/* Has no effect on a path inside a folder that is hinted as a whole. */
void hints_remove(struct table *hints, struct text pack, struct text path);
bool hints_cover(const struct table *hints, struct text pack, struct text path);
void hints_merge(struct table *hints, const struct table *more);
/* The same for two hints of one path. */
void hint_merge(struct hint *hint, const struct hint *other);
