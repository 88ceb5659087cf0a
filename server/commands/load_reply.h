/* The JSON that answers RELOAD and each write. */
#pragma once

#include "config/permissions.h"
#include "server/commands/command.h"
#include "server/load/hold.h"
#include "server/load/request.h"

struct gate_outcome {
    bool is_in_use; /* Otherwise the reply says nothing of it. */
    enum hold_reason reason;
    struct change_id id; /* Empty unless a change is really held. */
    uint64_t rolled_back_to;
    size_t inexact_count;
};

/* From the call's `changes`. The commit has happened, so this is never an error: lists that would
 * make it too large are cut short. A confined token gets only what it may read. */
void reply_load(struct call *call, const struct load_request *request, struct gate_outcome gate,
                const struct permissions *permissions);
