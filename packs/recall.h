/* A pack that cannot be read keeps what it last held, and a broken manifest leaves the last good
 * one in force. At a start, those come from the history. */
#pragma once

#include "packs/scan.h"

/* For each pack that a first scan had such trouble with, puts in the inventory what `former` has of
 * it, as if an earlier scan had read that. `former` adds all that was served, by `rules`. Returns
 * whether there was any, and then another scan must follow. */
bool inventory_recall(struct inventory *inventory, const struct pack_settings *settings,
                      const struct edits *former, const struct ruleset *rules, struct edits *edits);
