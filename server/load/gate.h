#pragma once

#include "server/load/load.h"

/* The end of a load that may commit: decides whether what it built is served or held, and makes
 * that last, in the ledger and the history. Fails only if the load must be dropped. */
bool gate_conclude(struct load *load);
