/* Lets generators add to a load before its commit. Each is shown what changed in its store, and its
 * answer replaces what those keys gave before.
 *
 * A generator sees only the packs below its own. So slabs made of rocks, which are rocks too, do
 * not come back to it. */
#pragma once

#include "server/load/load.h"

/* The load has been built, and is built again if anything is generated. */
void generate(struct load *load);

/* Reads an answer, {"Stone": {"Block:Stone_Slab": {...}}}, calling `take` for each asset if given.
 */
bool generate_read_answer(struct text answer, const struct batch *batch,
                          const struct ruleset *rules,
                          void (*take)(void *context, const struct memory_asset *asset),
                          void *context, struct error *error);
