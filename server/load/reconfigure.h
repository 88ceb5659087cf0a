#pragma once

#include "server/load/load.h"

/* Brings the load's next configuration up to date with its file, and with the stores that plugins
 * have registered. A file that cannot be used becomes a problem, and leaves the last good one in
 * force. It fails only for a registration that cannot be used, or a write that an untrusted file
 * would lead out of its folder. */
bool reconfigure(struct load *load);
/* Reads the next configuration again, so that its stores have the numbers that `model` gives them.
 */
bool reconfigure_after(struct load *load, const struct config *model, struct error *error);

/* The names of the settings that differ, but are read only at the start. */
void reconfigure_list_fixed(string_list *names, const struct config *a, const struct config *b);
