/* What a connection with a confined token may ask. A command that is not listed there is refused.
 */
#pragma once

#include "config/permissions.h"
#include "server/commands/command.h"

/* Before the call runs. Otherwise replies with an error. */
bool confinement_allows(struct call *call);
bool confinement_allows_channel(const struct permissions *permissions, struct text channel);
/* For handlers, on the loop. Otherwise replies with an error. */
bool call_may(struct call *call, enum right right, enum category category, struct text name);
bool call_may_use_files(struct call *call, enum right right);
