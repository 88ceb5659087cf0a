#pragma once

#include "server/cli/invocation.h"
#include "server/load/load.h"

/* NULL after printing why. */
const struct config *cli_configure(struct invocation *invocation, bool needs_packs);

/* Everything in the packs, without saving anything. A long load shows its progress. */
struct generation cli_load(const struct config *config);
/* For a subcommand whose output would otherwise look complete. */
void cli_warn_of_errors(const struct registry *registry);
