/* The JSON that answers RELOAD and each write. */
#pragma once

#include "config/permissions.h"
#include "server/commands/command.h"
#include "server/load/request.h"

/* From the call's `changes`. The commit has happened, so this is never an error: lists that would
 * make it too large are cut short. A confined token gets only what it may read. */
void reply_load(struct call *call, const struct load_request *request,
                const struct permissions *permissions);
