/* Serving a generation of the history again: the newest at a start, and any for a rollback. Either
 * way it becomes the served side of a hold, and the load builds the files on top of it. */
#pragma once

#include "server/load/load.h"

/* Before the scan, because the generation may have stores that the configuration must know of. */
bool recall_newest(struct load *load);
bool recall_requested(struct load *load);
/* Beside the scan, on any thread. */
void recall_read_newest(struct load *load);

/* After the scan, and before a build. They do nothing if no generation was recalled. */
bool recall_restore_newest(struct load *load);
bool recall_restore_requested(struct load *load);

/* Gives the registry that a start is to serve its generation, and returns the changes that lead to
 * it from nothing. It `differs` from the one that was restored. */
const struct change_set *recall_start_with(struct load *load, struct registry *registry,
                                           bool differs);
/* After that, for a start that holds its change back. */
void recall_renumber_tip(struct load *load);

void recall_clear(struct recall *recall);
