#pragma once

#include "server/load/load.h"

/* What the log says after a commit's own line: new problems, and what is held or rolled back. That
 * is said when it changes, and whenever the load `was_asked_for`. */
void commit_lines_list(string_list *lines, const struct load *load, bool was_asked_for);
